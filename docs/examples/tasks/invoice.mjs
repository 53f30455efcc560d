// The period comes from `scheduled`, so an event that is replayed late still bills its own day.
export default function invoice(event) {
  const customer = event.payload?.customer ?? "everyone";
  return { invoice: `INV-${event.id}`, customer, period: event.scheduled.slice(0, 10) };
}

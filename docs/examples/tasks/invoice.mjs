// The period comes from the event, so one that is replayed late, or that a closed day moved, still
// bills its own day.
export default function invoice(event) {
  const customer = event.payload?.customer ?? "everyone";
  const period = (event.nominal ?? event.scheduled).slice(0, 10);
  return { invoice: `INV-${event.id}`, customer, period };
}

// Preloaded into a server, this puts its wall clock CLOCK_SHIFT_MS off.
const shift = Number(process.env.CLOCK_SHIFT_MS);
const RealDate = Date;
const now = () => RealDate.now() + shift;

globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
});
Object.defineProperty(performance, "timeOrigin", { value: performance.timeOrigin + shift });

// The times of a lease, all counted from its last renewal. They are chosen together: an outage of
// 15 seconds stops no attempt, and a server that is cut off has killed its commands before another
// takes their events over, which happens within 30 seconds.

/** A lease that is older than this is renewed at the next check, and checks come once a second. */
export const RENEW_AFTER_MS = 1500;

/**
 * After this long, a server that could not renew stops the attempt. It allows for an outage of 15
 * seconds, and five more to connect again.
 */
export const GIVE_UP_MS = 23_000;

/**
 * After this long, another server may take the event over. A stopped command has had its five
 * seconds to exit by then.
 */
export const LEASE_MS = 28_500;

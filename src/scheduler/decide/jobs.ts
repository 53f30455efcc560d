/**
 * The note on a schedule that was ended because its application no longer declares it. A declaration
 * that returns reopens it, and it still takes jobs, since an older process may be enqueuing them.
 */
export const NO_LONGER_DECLARED = "Ended, as the application no longer declares it.";

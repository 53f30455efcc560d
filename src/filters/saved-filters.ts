import { randomUUID } from "node:crypto";
import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import { type Held, conflict, isHeld, notFound, quote } from "../base/held.js";
import type { PageRequest } from "../base/page.js";
import type { Clock } from "../time/clock.js";
import { type Window, readAnchor, resolveWindow } from "../time/windows/window.js";
import { type FilterInput, defineFilter } from "./definition.js";
import { lockCollectionNamed } from "../records/collection-store.js";
import {
  type Filter,
  type FilterState,
  filtersById,
  findFilter,
  listFilters,
  lockFilter,
  putFilter,
  removeFilter,
} from "./store/filters.js";
import { newestSnapshot } from "./store/snapshots.js";
import { noSuchCollection } from "../records/write/turns.js";
import type { View } from "../records/read/view.js";

export interface LiveRun extends View, FilterState {
  window: Window;
}

export type IsFilterScheduled = (tx: Session, name: string) => Promise<boolean>;

export function noSuchFilter(field: string, name: string): Held {
  return notFound(
    field,
    `There is no filter ${quote(name)}. Check the name, or save the filter first.`,
  );
}

export class SavedFilters {
  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly isScheduled: IsFilterScheduled,
  ) {}

  async find(name: string): Promise<Filter | null> {
    return (await findFilter(this.db.read, name))?.filter ?? null;
  }

  byId(ids: string[]): Promise<(Filter | null)[]> {
    return filtersById(this.db.read, ids);
  }

  list(page: PageRequest<[name: string]>): Promise<Filter[]> {
    return listFilters(this.db.read, page);
  }

  /** The same definition again changes nothing. */
  async save(input: FilterInput): Promise<Filter | Held> {
    const defined = defineFilter(input);
    if (isHeld(defined)) return defined;
    const definition = JSON.stringify(defined);
    return this.db.write(async (tx) => {
      const collection = await lockCollectionNamed(tx, defined.collection);
      if (!collection?.revision) return noSuchCollection("collection", defined.collection);
      const saved = await lockFilter(tx, defined.name);
      if (saved && JSON.stringify(saved.definition) === definition) return saved;
      return putFilter(tx, {
        id: `fil_${randomUUID().replaceAll("-", "")}`,
        name: defined.name,
        collection_id: collection.id,
        definition,
        saved_at: this.clock.now(),
      });
    });
  }

  delete(name: string): Promise<{ id: string } | Held> {
    return this.db.write(async (tx) => {
      const filter = await lockFilter(tx, name);
      if (!filter) return noSuchFilter("name", name);
      if (await this.isScheduled(tx, name)) {
        return conflict(
          "name",
          `A schedule, or an unfinished event of one, takes snapshots of ${quote(name)}. Change or delete that schedule first.`,
        );
      }
      const snapshot = await newestSnapshot(tx, filter.id);
      if (snapshot) {
        return conflict(
          "name",
          `${quote(name)} has snapshots, of which ${snapshot.id} is the newest. Delete them first.`,
        );
      }
      await removeFilter(tx, filter.id);
      return { id: filter.id };
    });
  }

  /** `field` is the argument that gave the name. */
  async run(field: string, name: string, at: string | null | undefined): Promise<LiveRun | Held> {
    const anchor = readAnchor("at", at, this.clock.now());
    return isHeld(anchor) ? anchor : this.runAt(field, name, anchor);
  }

  async runAt(field: string, name: string, anchor: number): Promise<LiveRun | Held> {
    const state = await findFilter(this.db.read, name);
    if (!state) return noSuchFilter(field, name);
    const { window: definition, where } = state.filter.definition;
    const window = resolveWindow(definition, anchor);
    return isHeld(window) ? { ...window, field: "at" } : { ...state, window, where };
  }
}

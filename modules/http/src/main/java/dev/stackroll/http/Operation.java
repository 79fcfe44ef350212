package dev.stackroll.http;

/** What a program can ask for outside HTTP. Each has the access rule of its route. */
public enum Operation {
  SUBMIT(Route.Need.SUBMIT),
  TRACK(Route.Need.SUBMIT_AS_SERVER),
  FLUSH(Route.Need.READ),
  RANK_STACKS(Route.Need.READ),
  STACK_STATS(Route.Need.READ),
  QUERY(Route.Need.READ),
  LIST_PROJECTS(Route.Need.READ),
  CREATE_PROJECT(Route.Need.ADMIN),
  ENSURE_PROJECT(Route.Need.ADMIN);

  private final Route.Need need;

  Operation(Route.Need need) {
    this.need = need;
  }

  Route.Need need() {
    return need;
  }
}

/**
 * Gives a function that asks for `work`. However often it is called, runs never overlap, and each
 * is followed by a pause; a run always starts after the last call.
 */
export function paced(work: () => Promise<unknown>, pauseMillis: number): () => void {
  let wanted = false;
  let running = false;

  async function run() {
    running = true;
    while (wanted) {
      wanted = false;
      await Promise.allSettled([work()]);
      await new Promise((resume) => setTimeout(resume, pauseMillis));
    }
    running = false;
  }

  return () => {
    wanted = true;
    if (!running) void run();
  };
}

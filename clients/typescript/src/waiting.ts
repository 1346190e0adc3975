/** Settles as `work` does, unless the signal aborts first. After `ms` it resolves with nothing. */
export function waitFor<T>(
  work: Promise<T>,
  signal?: AbortSignal,
  ms?: number,
): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const finish = (settle: () => void) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      settle();
    };
    const abort = () => finish(() => reject(signal?.reason));
    const succeed = (value?: T) => finish(() => resolve(value));
    const timer = ms === undefined ? undefined : setTimeout(() => succeed(), ms);
    work.then(succeed, (error) => finish(() => reject(error)));
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
  });
}

export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  await waitFor(new Promise(() => {}), signal, ms);
}

// Two bugs that throw from the same runtime frame.

export function priceOf(order: string) {
  const parsed = JSON.parse(order);
  return parsed.price;
}

export function ownerOf(account: string) {
  const parsed = JSON.parse(account);
  return parsed.owner;
}

export function attempt(work: () => unknown, report: (error: unknown) => unknown) {
  try {
    work();
  } catch (error) {
    return report(error);
  }
}

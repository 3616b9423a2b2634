/** Returns a function that makes something once for all the jobs of a batch, and keeps it until another batch comes. */
export function oncePerBatch<Value>(): (batch: string, make: () => Value) => Value {
  let latest: { batch: string; value: Value } | undefined;
  return (batch, make) => {
    if (latest?.batch !== batch) latest = { batch, value: make() };
    return latest.value;
  };
}

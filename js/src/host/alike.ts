const sorted = (value: unknown) =>
  JSON.stringify(value && typeof value === "object" ? Object.entries(value).sort() : value);

/** Whether two settings are equal, whatever the order of their keys. */
export const alike = (first: unknown, second: unknown) => sorted(first) === sorted(second);

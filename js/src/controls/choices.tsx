/** Ways to choose one of several things. */

export type Options<Key extends string = string> = [key: Key, label: string][];

interface Props<Key extends string> {
  label: string;
  options: Options<Key>;
  value: Key;
  onChoose(key: Key): void;
}

export function Tabs<Key extends string>({ label, options, value, onChoose }: Props<Key>) {
  return (
    <div class="cl-tabs" role="tablist" aria-label={label}>
      {options.map(([key, text]) => (
        <button
          type="button"
          role="tab"
          aria-selected={key === value}
          onClick={() => onChoose(key)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

export function Select<Key extends string>({ label, options, value, onChoose }: Props<Key>) {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChoose(event.currentTarget.value as Key)}
    >
      {options.map(([key, text]) => (
        <option value={key}>{text}</option>
      ))}
    </select>
  );
}

export function Toggle({
  label,
  on,
  onToggle,
}: {
  label: string;
  on: boolean;
  onToggle(on: boolean): void;
}) {
  return (
    <button type="button" class="cl-quiet" aria-pressed={on} onClick={() => onToggle(!on)}>
      {label}
    </button>
  );
}

/** Saves a table as it stands on the page, unrounded, in a form that Excel reads rightly. */

const FORMULA = /^\s*[=+\-@＝＋－＠]/;
const WORDS_IN_VALUES = /(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*|\d\s*(e|[ap]m?)/gi;

/** Whether a spreadsheet would turn it into a number, a date, a time or a truth value. */
const looksLikeValue = (text: string) =>
  /^(true|false|#.+)$/i.test(text) ||
  (/\d/.test(text) && !/\p{L}/u.test(text.replace(WORDS_IN_VALUES, "")));

/** An apostrophe disarms a formula, and a tab, which does not show, keeps 007 from becoming 7. */
function asText(text: string): string {
  const guard = FORMULA.test(text) ? "'" : looksLikeValue(text) ? "\t" : "";
  return `"${guard}${text.replaceAll('"', '""')}"`;
}

const textOf = (cell: HTMLElement) => (cell.dataset.text ?? cell.textContent ?? "").trim();

export function saveTable(table: HTMLTableElement, label: string) {
  // Where decimals take a comma, Excel expects semicolons between the fields.
  const [point, separator] = (0.5).toLocaleString().includes(",") ? ",;" : ".,";
  const asNumber = (value?: string) => {
    const text = value && Number.isFinite(+value) ? value.replace(".", point) : "";
    // LibreOffice splits at commas too.
    return text.includes(",") ? `"${text}"` : text;
  };
  const [head, ...body] = [...table.rows].map((row) => [...row.cells]);

  const columns = head.flatMap((heading, place) => {
    const cells = body.map((row) => row[place] ?? table.ownerDocument.createElement("td"));
    const has = (name: string) => cells.some(({ dataset }) => name in dataset);
    const column = (end: string, read: (cell: HTMLElement) => string) => [
      asText(textOf(heading) + end),
      ...cells.map(read),
    ];
    const bounds = (has("interval") ? [" low", " high"] : []).map((end, side) =>
      column(end, ({ dataset }) => asNumber(dataset.interval?.split(" ")[side])),
    );
    if (has("value") && !has("text"))
      return [column("", ({ dataset }) => asNumber(dataset.value)), ...bounds];
    const holdsText = cells.some((cell) => textOf(cell) && !cell.matches(".cl-actions"));
    return holdsText && !bounds.length ? [column("", (cell) => asText(textOf(cell)))] : bounds;
  });

  const lines = [head, ...body].map((_, row) => columns.map((own) => own[row]).join(separator));
  const link = table.ownerDocument.createElement("a");
  // Without the byte order mark, Excel does not take it for UTF-8.
  const text = `\ufeff${lines.join("\r\n")}\r\n`;
  link.href = `data:text/csv;charset=utf-8,${encodeURIComponent(text)}`;
  link.download = `${label.toLowerCase().replace(/\W+/g, "-")}.csv`;
  link.click();
}

/** Saves a plot as a file that stands without the widget's style sheet. */

const STYLES =
  `fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linejoin
  stroke-linecap opacity paint-order font-family font-size font-weight text-anchor visibility`.split(
    /\s+/,
  );
const PNG_SCALE = 3;

const LINE_HEIGHT = 17;
const BORDER = 10;

/** The text in lines that fit a width. */
function wrapped(text: string, width: number) {
  const most = Math.floor(width / 6.6);
  return text.match(new RegExp(`\\S.{0,${most}}(?=\\s|$)|\\S{1,${most}}`, "gu")) ?? [];
}

function set(element: Element, attributes: Record<string, string | number>) {
  for (const name in attributes) element.setAttribute(name, `${attributes[name]}`);
  return element;
}

/** A copy with its styles as attributes, which slide programs read more reliably than CSS. */
function styled(svg: SVGSVGElement): SVGSVGElement {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll<SVGElement>("*");
  svg.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(element);
    for (const name of STYLES) copies[index].setAttribute(name, style.getPropertyValue(name));
  });
  return copy;
}

/** Gives the axes back the ticks that the handle's tags covered. The caption has their values. */
function restoreTicks(copy: SVGSVGElement) {
  for (const tag of copy.querySelectorAll(".cl-axes .cl-tag")) tag.remove();
  for (const tick of copy.querySelectorAll(".cl-axes text")) tick.removeAttribute("visibility");
}

/** Spells out what the page cut short. A legend that had no room is taken out and returned. */
function spellOut(copy: SVGSVGElement): Element[] {
  const cut = [...copy.querySelectorAll<SVGElement>("[data-full]")].filter(
    (text) => text.dataset.full !== text.textContent,
  );
  const legend = cut.map((text) => text.closest("[data-legend]")).find(Boolean);
  for (const text of cut) {
    const { full = "" } = text.dataset;
    const scale = Math.max((text.textContent?.length ?? 0) / full.length, 0.6);
    const size = Number.parseFloat(text.getAttribute("font-size") ?? "");
    if (!legend?.contains(text)) set(text, { "font-size": size * scale });
    text.textContent = full;
  }
  legend?.remove();
  return [...(legend?.children ?? [])];
}

function standalone(svg: SVGSVGElement, caption: string[]): string {
  const copy = styled(svg);
  const { width, height } = svg.viewBox.baseVal;
  const make = (tag: string) => svg.ownerDocument.createElementNS(svg.namespaceURI, tag);
  const theme = getComputedStyle(svg);

  // On a curve, a plain dot stays to mark the operating point.
  for (const handle of copy.querySelectorAll(".cl-handle")) {
    const dot = svg.closest(".cl-plot-curve") && handle.querySelector(".cl-grip");
    const transform = handle.getAttribute("transform") ?? "";
    handle.replaceWith(dot ? set(dot, { r: 5, transform }) : "");
  }
  for (const button of copy.querySelectorAll("[role=button]"))
    for (const name of ["role", "tabindex"]) button.removeAttribute(name);
  restoreTicks(copy);

  const below = copy.querySelector<SVGElement>("[data-legend=below]")?.dataset.height ?? 0;
  const keys = spellOut(copy);
  let bottom = height + 4 - (keys.length && +below);
  function write(text: string, x: number, bold = false) {
    for (const line of wrapped(text, width - x)) {
      bottom += LINE_HEIGHT;
      const words = set(make("text"), {
        x,
        y: bottom,
        fill: theme.getPropertyValue("--cl-ink"),
        "font-family": theme.fontFamily,
        "font-size": 12,
        "font-weight": bold ? 600 : 400,
      });
      copy.appendChild(words).textContent = line;
    }
  }
  for (const key of keys) {
    copy.append(set(key.children[0], { transform: `translate(0,${bottom + LINE_HEIGHT - 4})` }));
    write(key.textContent ?? "", 22);
  }
  if (keys.length) bottom += 6;
  for (const [place, text] of caption.entries()) write(text, 0, !place);

  const box = {
    x: -BORDER,
    y: -BORDER,
    width: width + 2 * BORDER,
    height: bottom + 2 * BORDER + 4,
  };
  set(copy, { width: box.width, height: box.height, viewBox: Object.values(box).join(" ") });
  copy.prepend(set(make("rect"), { ...box, fill: theme.getPropertyValue("--cl-paper") }));
  return new XMLSerializer().serializeToString(copy);
}

/** Paper and slides are white. The page is never painted in between. */
function inLightTheme(svg: SVGSVGElement, draw: () => string): string {
  const { dataset } = svg.closest("[data-theme]") as HTMLElement;
  const { theme } = dataset;
  dataset.theme = "light";
  try {
    return draw();
  } finally {
    dataset.theme = theme;
  }
}

export async function savePlot(
  svg: SVGSVGElement,
  label: string,
  caption: string[],
  type: "svg" | "png",
) {
  const link = svg.ownerDocument.createElement("a");
  const text = inLightTheme(svg, () => standalone(svg, caption));
  link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
  if (type === "png") {
    const image = new Image();
    image.src = link.href;
    await image.decode();
    const canvas = svg.ownerDocument.createElement("canvas");
    canvas.width = image.width * PNG_SCALE;
    canvas.height = image.height * PNG_SCALE;
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    link.href = canvas.toDataURL();
  }
  link.download = `${label.toLowerCase().replace(/\W+/g, "-")}.${type}`;
  link.click();
}

/** Saves a plot as a file that stands without the widget's style sheet. */

const STYLES =
  `fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linejoin
  stroke-linecap opacity paint-order font-family font-size font-weight text-anchor visibility`.split(
    /\s+/,
  );
const PNG_SCALE = 3;

function standalone(svg: SVGSVGElement): string {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll<SVGElement>("*");
  svg.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(element);
    // Attributes, since slide programs read them more reliably than CSS.
    for (const name of STYLES) copies[index].setAttribute(name, style.getPropertyValue(name));
  });
  const { width, height } = svg.viewBox.baseVal;
  const paper = svg.ownerDocument.createElementNS(svg.namespaceURI, "rect");
  paper.setAttribute("fill", getComputedStyle(svg).getPropertyValue("--cl-paper"));
  for (const element of [copy, paper]) {
    element.setAttribute("width", `${width}`);
    element.setAttribute("height", `${height}`);
  }
  copy.prepend(paper);
  return new XMLSerializer().serializeToString(copy);
}

export async function savePlot(svg: SVGSVGElement, label: string, type: "svg" | "png") {
  const link = svg.ownerDocument.createElement("a");
  link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(standalone(svg))}`;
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

// These run in the page, and measure what the reader sees.

// The least size of any visible text, in pixels on the screen.
export const smallestText = () => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  let smallest = Infinity;
  while (walker.nextNode()) {
    const holder = walker.currentNode.parentElement;
    if (!walker.currentNode.data.trim() || !holder.checkVisibility() || holder.matches("title")) continue;
    const scale = holder.getScreenCTM?.().a ?? holder.currentCSSZoom ?? 1;
    smallest = Math.min(smallest, Number.parseFloat(getComputedStyle(holder).fontSize) * scale);
  }
  return Math.round(smallest * 100) / 100;
};

// The arrows of the visible diagrams, and each that enters a box, is far from its label, or crosses another's.
export const arrowFaults = () => {
  const [arrows, faults] = [[], []];
  const distance = (point, box) => Math.hypot(
    Math.max(box.left - point.x, 0, point.x - box.right),
    Math.max(box.top - point.y, 0, point.y - box.bottom),
  );
  const isInside = (point, box) => point.x > box.left + 2 && point.x < box.right - 2 && point.y > box.top + 2 && point.y < box.bottom - 2;
  for (const chart of [...document.querySelectorAll("svg.chart")].filter((one) => one.checkVisibility())) {
    const boxes = [...chart.querySelectorAll(".node > rect")].map((box) => box.getBoundingClientRect());
    const labels = [...chart.querySelectorAll(".arrow text")].map((text) => [text, text.getBoundingClientRect()]);
    for (const line of chart.querySelectorAll(".arrow .line")) {
      const [length, toScreen] = [line.getTotalLength(), line.getScreenCTM()];
      const points = Array.from({ length: length / 5 + 1 }, (_, at) => DOMPoint.fromPoint(line.getPointAtLength(at * 5)).matrixTransform(toScreen));
      const name = `${chart.ariaLabel}: ${line.getAttribute("d")}`;
      arrows.push(name);
      if (points.some((point) => boxes.some((box) => isInside(point, box)))) faults.push(`enters a box in ${name}`);
      for (const [text, box] of labels) {
        const isOwn = text.parentNode === line.parentNode;
        if (isOwn && points.every((point) => distance(point, box) > 10)) faults.push(`is far from its label in ${name}`);
        if (!isOwn && points.some((point) => isInside(point, box))) faults.push(`crosses ${text.textContent} in ${name}`);
      }
    }
  }
  return { arrows: arrows.length, faults };
};

// Whether an element is on the screen, with nothing over it.
export const isInView = (element) => {
  const { left, top, height } = element.getClientRects()[0];
  return element.contains(document.elementFromPoint(left + 4, top + height / 2));
};

// The visible drawings, tables and texts that reach beyond the right edge of the page.
export const cutOff = () => [...document.querySelectorAll("svg, table, p, dd, .place")]
  .filter((one) => one.checkVisibility() && one.getBoundingClientRect().right > document.documentElement.clientWidth + 1)
  .map((one) => one.outerHTML.slice(0, 80));

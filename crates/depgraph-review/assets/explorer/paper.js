
// On paper nothing can be clicked or scrolled. So the components are always printed, then any other view that is
// open under its own name, and a wide matrix as several tables.

const PRINTED_COLUMNS = 15;

const printedPictures = (view) => {
  const holder = holderIn(view);
  if (!holder) return [];
  const matrix = tiesIn(holder).size > 0 ? drawMatrix(holder, [], PRINTED_COLUMNS) : [];
  const pictures = element("div", {}, element("figure", {}, drawDiagram(holder)), element("div", { class: "matrix-view" }, matrix));
  highlight(pictures, view);
  return [pictures];
};

let printed;
const preparePaper = () => {
  // Once the pages are counted, a second drawing would cut the last ones off.
  if (printed === current) return;
  printed = current;
  const view = { ...current, query: undefined };
  const holder = holderIn(view);
  const sheets = printedPictures(holder === project ? view : FIRST_VIEW);
  if (holder && holder !== project) sheets.push(element("h3", {}, `Inside ${holder.title}`), ...printedPictures(view));
  if (view.part !== project) sheets.push(element("div", { class: "details" }, drawDetails(view)));
  document.querySelector(".paper").replaceChildren(...sheets);
};

addEventListener("beforeprint", preparePaper);
// Tools that make a PDF may only switch the medium.
matchMedia("print").addEventListener("change", preparePaper);

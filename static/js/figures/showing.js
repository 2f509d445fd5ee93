// What the gallery, the filmstrip and the family tree share. Plotly loads only once one is in sight.

export const inSight = (element) =>
  new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(element);
  });

/** Pictures keep their proportions, so their figure says what shape of frame it needs. */
export async function drawPictures(element, figure) {
  const { drawChart } = await import("../chart.js");
  const [width, height] = figure.layout.meta?.pixels ?? [];
  element.classList.add("chart");
  if (width) {
    Object.assign(element.style, { aspectRatio: width / height, minHeight: 0, marginInline: "auto" });
    Object.assign(element.style, { minWidth: `${0.7 * width}px`, maxWidth: `${1.3 * width}px` });
  }
  await drawChart(element, figure);
}

// Mounts 3D scenes, makes scrolling elements focusable, and updates the section navigation.

// plotly crops a narrower scene and its labels, so it is drawn at this width and scaled down.
const MIN_SCENE_WIDTH = 600;

function scalePlotToFit(container, plot) {
  const scale = Math.min(1, container.clientWidth / MIN_SCENE_WIDTH);
  plot.style.width = plot.style.height = `${100 / scale}%`;
  plot.style.transform = `scale(${scale})`;
}

// WebGL is slow to initialise, so a scene is drawn only when it nears the viewport.
course.mountScene = (container, figure) => {
  const observer = new IntersectionObserver(
    async (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      const plot = container.querySelector(".scene-plot");
      scalePlotToFit(container, plot);
      addEventListener("resize", () => scalePlotToFit(container, plot));
      const layout = { ...figure.layout, width: undefined, height: undefined, autosize: true };
      await Plotly.newPlot(plot, { ...figure, layout, config: { ...figure.config, responsive: true } });
      // Without WebGL, the poster stays visible.
      if (!plot.querySelector(".no-webgl")) container.classList.add("interactive");
    },
    { rootMargin: "300px" },
  );
  observer.observe(container);
};

// An element that overflows must be focusable, so that the keyboard can scroll it.
const overflowObserver = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
for (const element of document.querySelectorAll("pre, .html-output, .formula, .markdown table")) {
  overflowObserver.observe(element);
}

// The section list is expanded when it is a sidebar, and highlights the current section.
const sectionList = document.querySelector(".sections details");
if (sectionList) {
  const sidebarQuery = matchMedia("(min-width: 75rem)");
  sectionList.open = sidebarQuery.matches;
  sidebarQuery.addEventListener("change", () => (sectionList.open = sidebarQuery.matches));
  const links = [...sectionList.querySelectorAll("a")];
  const headings = links.map((link) => document.getElementById(decodeURIComponent(link.hash.slice(1))));
  addEventListener("scroll", () => {
    const currentIndex = headings.findLastIndex((heading) => heading.getBoundingClientRect().top < innerHeight / 3);
    links.forEach((link, index) => (link.ariaCurrent = index === currentIndex ? "location" : null));
  });
}

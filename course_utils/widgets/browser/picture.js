// Displays a frame by inserting its dynamic layer into the slots of the static layer. See svg.py.

const PICTURE_STYLE = `
  svg { display: block; width: 100%; height: 100%; stroke-linejoin: round; stroke-linecap: butt; }
  text { white-space: pre; }`;

function parseSvg(markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  return document.adoptNode(template.content.firstElementChild);
}

class Picture {
  constructor(host) {
    // In a shadow root, the SVG's IDs cannot collide with another picture's, and the page's
    // thousands of style rules are not matched against each new path.
    this.root = host.attachShadow({ mode: "open" });
    this.root.innerHTML = `<style>${PICTURE_STYLE}</style><svg></svg>`;
    this.parsedFrames = new WeakMap();
  }

  setStaticLayer(markup) {
    if (!markup) return;
    this.staticLayer = parseSvg(markup);
    this.slots = [...this.staticLayer.querySelectorAll('g[id^="slot-"]')];
    this.definitions = document.createElementNS(this.staticLayer.namespaceURI, "g");
    this.staticLayer.append(this.definitions);
  }

  /** Parse `frame` once. Called in advance, it leaves `showFrame` only nodes to move. */
  parseFrame(frame) {
    if (frame.svg && !this.parsedFrames.has(frame)) {
      const svg = parseSvg(frame.svg);
      const children = [...svg.children];
      this.parsedFrames.set(frame, {
        svg,
        groupsById: new Map(children.map((child) => [child.id, child])),
        definitions: children.filter((child) => child.localName === "defs"),
      });
    }
    return this.parsedFrames.get(frame);
  }

  showFrame(frame) {
    const { svg, groupsById, definitions } = this.parseFrame(frame);
    if (!frame.whole) {
      this.definitions.replaceChildren(...definitions);
      for (const slot of this.slots) {
        if (groupsById.has(slot.id)) slot.replaceChildren(groupsById.get(slot.id));
        else if (slot.firstChild) slot.replaceChildren();
      }
    }
    const visibleSvg = frame.whole ? svg : this.staticLayer;
    if (this.root.lastChild !== visibleSvg) this.root.lastChild.replaceWith(visibleSvg);
  }
}

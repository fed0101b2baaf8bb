// A heat map's cells by mouse and by keys: one stop for Tab, arrows within, and a line of figures.

import { make } from "./dom.js";

/**
 * @param {SVGSVGElement} map
 * @param {(filters: Record<string, string>) => void} listCell
 */
export function makeInteractive(map, listCell) {
  const cells = [...map.querySelectorAll("g")].filter((cell) => "model" in cell.dataset);
  const hint = "A cell lists its battles. The arrow keys move between cells.";
  const figures = make("p", { className: "muted", role: "status" }, hint);
  map.closest("figure")?.append(figures);

  for (const cell of cells) {
    const { model = "", opponent = "" } = cell.dataset;
    const open = () => listCell({ model, opponent, outcome: "counted" });
    const describe = () => figures.replaceChildren(cell.querySelector("title")?.textContent ?? "");
    Object.assign(cell, { tabIndex: cell === cells[0] ? 0 : -1, role: "link" });
    cell.addEventListener("click", open);
    cell.addEventListener("pointerenter", describe);
    cell.addEventListener("focus", describe);
    cell.addEventListener("keydown", (event) => {
      if (event.key === "Enter") open();
      if (!event.key.startsWith("Arrow")) return;
      event.preventDefault();
      const line = ["ArrowLeft", "ArrowRight"].includes(event.key) ? "row" : "column";
      const inLine = cells.filter((other) => other.dataset[line] === cell.dataset[line]);
      const step = ["ArrowLeft", "ArrowUp"].includes(event.key) ? -1 : 1;
      const next = inLine[inLine.indexOf(cell) + step];
      if (!next) return;
      [cell.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    });
  }
}

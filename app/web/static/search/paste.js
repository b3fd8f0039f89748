// The box for a FEN, moves or a game. The server reads the text as an import would.

import { byId } from "../dom.js";
import { showError, showNotes } from "../messages.js";
import { LatestRequest } from "../server.js";
import { NO_GAME, NO_POSITION, POSITION, go, queryOf } from "../state.js";

/** Play what is pasted. `shownPosition` gives the state that moves would go on from. Text that is refused stays in the box. */
export function listenForPaste(shownPosition) {
  const [form, box, request] = [byId("paste"), byId("pasted"), new LatestRequest()];
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!box.value.trim()) return;
    try {
      const query = queryOf(shownPosition(), [...POSITION, "implied"]);
      const { notes, ...line } = await request.ask("paste", query, { method: "POST", body: box.value });
      box.value = "";
      box.blur();
      go({ ...NO_GAME, ...NO_POSITION, ...line });
      showNotes(notes);
    } catch (error) {
      showError("action", error);
    }
  });
  // It is a textarea, since an input would join the lines, and a comment after a semicolon would then never end.
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  addEventListener("popstate", () => request.drop()); // a late reply must not undo a move made since
}

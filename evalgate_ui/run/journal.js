// Streamlit sends a box's text only when the cursor leaves it. Until the server confirms that it
// has saved that text, a copy stays in this browser, and is sent when the page next opens. Each
// copy carries a checksum of the text that it began from, so that it cannot overwrite newer work.

const BOX = /st-key-(draft_\w+_[0-9a-f]{32}_[0-9a-f]{32})/;
let prefix = null;
let lastVisit = null;
let atFocus = null;

function boxOf(element) {
  if (!element?.matches?.("textarea, input")) return null;
  return element.closest('[class*="st-key-draft_"]')?.className.match(BOX)?.[1];
}

function copyOf(box) {
  return JSON.parse(localStorage.getItem(prefix + box));
}

function noteStart({ target }) {
  if (boxOf(target)) atFocus = target.value;
}

function remember({ target }) {
  const box = boxOf(target);
  if (!box) return;
  const earlier = copyOf(box);
  // An edit that carries on from an unconfirmed one may follow either, whichever was saved.
  const began = new Set([...(earlier?.began ?? []), adler32(atFocus ?? "")]);
  try {
    localStorage.setItem(prefix + box, JSON.stringify({ text: target.value, began: [...began] }));
  } catch {
    // Storage is full. An older copy must not come back in place of this text.
    localStorage.removeItem(prefix + box);
  }
}

// Text that is typed and then undone is never sent, so nothing would ever confirm it.
function forgetIfUndone({ target }) {
  const box = boxOf(target);
  const copy = box && copyOf(box);
  if (copy && copy.text === atFocus && copy.began.every((sum) => sum === adler32(atFocus))) {
    localStorage.removeItem(prefix + box);
  }
}

function adler32(text) {
  let low = 1;
  let high = 0;
  for (const byte of new TextEncoder().encode(text)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high * 65536 + low;
}

export default function ({ data, parentElement, setTriggerValue }) {
  prefix = `evalgate.unsaved.${data.user}.`;
  document.addEventListener("focusin", noteStart, true);
  document.addEventListener("input", remember, true);
  document.addEventListener("focusout", forgetIfUndone, true);

  const unsaved = {};
  for (const key of Object.keys(localStorage).filter((name) => name.startsWith(prefix))) {
    const box = key.slice(prefix.length);
    const copy = copyOf(box);
    if (data.saved[box] === adler32(copy.text)) localStorage.removeItem(key);
    else unsaved[box] = copy;
  }

  const sameVisit = lastVisit === data.visit;
  if (sameVisit && parentElement.evalgateMounted) return;
  parentElement.evalgateMounted = true;
  lastVisit = data.visit;
  if (sameVisit) delete unsaved[boxOf(document.activeElement)];
  if (Object.keys(unsaved).length) setTriggerValue("recovered", unsaved);
}

// Streamlit sends a box's text only when the cursor leaves it. Until the server confirms that it
// has saved that text, a copy stays in this browser, and is sent when the page next opens.

const BOX = /st-key-draft_text_([0-9a-f]{32}_[0-9a-f]{32})/;
let prefix = null;
let lastVisit = null;

function draftOf(element) {
  if (element?.tagName !== "TEXTAREA") return null;
  return element.closest('[class*="st-key-draft_text_"]')?.className.match(BOX)?.[1];
}

function remember({ target }) {
  const draft = draftOf(target);
  if (!draft) return;
  try {
    localStorage.setItem(prefix + draft, target.value);
  } catch {
    // Storage is full. An older copy must not come back in place of this text.
    localStorage.removeItem(prefix + draft);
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
  document.addEventListener("input", remember, true);
  document.addEventListener("focusout", forgetIfUnchanged, true);
  document.addEventListener("focusin", noteStart, true);

  const unsaved = {};
  for (const key of Object.keys(localStorage).filter((name) => name.startsWith(prefix))) {
    const draft = key.slice(prefix.length);
    const text = localStorage.getItem(key);
    if (data.saved[draft] === adler32(text)) localStorage.removeItem(key);
    else unsaved[draft] = text;
  }

  const sameVisit = lastVisit === data.visit;
  if (sameVisit && parentElement.evalgateMounted) return;
  parentElement.evalgateMounted = true;
  lastVisit = data.visit;
  if (sameVisit) delete unsaved[draftOf(document.activeElement)];
  if (Object.keys(unsaved).length) setTriggerValue("recovered", unsaved);
}

// Text that is typed and then undone is never sent, so nothing would ever confirm it.
let atFocus = null;

function noteStart({ target }) {
  const draft = draftOf(target);
  atFocus = draft && localStorage.getItem(prefix + draft) === null ? target.value : null;
}

function forgetIfUnchanged({ target }) {
  const draft = draftOf(target);
  if (draft && target.value === atFocus) localStorage.removeItem(prefix + draft);
}

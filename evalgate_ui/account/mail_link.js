// Supabase's mails lead back here with their outcome in the fragment, which no server is sent.
export default function ({ setTriggerValue }) {
  const read = () => {
    const fragment = location.hash;
    if (/[#&](access_token|error)=/.test(fragment)) {
      history.replaceState(history.state, "", location.pathname + location.search);
      setTriggerValue("fragment", fragment);
    }
  };
  read();
  addEventListener("hashchange", read);
  return () => removeEventListener("hashchange", read);
}

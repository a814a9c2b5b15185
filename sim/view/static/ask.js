// Questions to the server, and its refusals.

const message = document.getElementById("message");
message.onclick = () => say("");
let waiting = 0;

export function say(text, good = false) {
  Object.assign(message, { textContent: text, hidden: !text, className: good ? "good" : "" });
}

export async function ask(name, question) {
  const options = { method: "POST", body: JSON.stringify(question) };
  const response = await fetch(new URL(`ask/${name}`, import.meta.url), options).catch(() => null);
  if (!response || response.status === 403) throw new Error("The server has ended. Start it again with neurosvm view.");
  if (response.status >= 500) throw new Error("The server failed. Its terminal shows why.");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.problem);
  return answer;
}

/** Does some work. A failure becomes a message, and meanwhile the page is marked as busy. */
export async function attempt(work) {
  document.body.ariaBusy = ++waiting > 0;
  try {
    return await work();
  } catch (error) {
    say(error.message);
  } finally {
    document.body.ariaBusy = --waiting > 0;
  }
}

/** Calls that come while the work is under way lead to one more go, so that none pile up. */
export function latest(work) {
  let running = null, again = false;
  return () => {
    again = true;
    return (running ??= attempt(async () => {
      try {
        do again = false, await work();
        while (again);
      } finally {
        running = null;
      }
    }));
  };
}

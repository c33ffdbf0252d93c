// The calls of the server, and what the page does when it is away or wants its token.

const away = document.getElementById('away');
const login = document.getElementById('login');

// A Refusal is an answer that is not 200. Its status is 0 if there was no answer.
class Refusal extends Error {
  constructor(status, {error, cause, choices}) {
    super(error);
    Object.assign(this, {status, reason: cause || error, choices: choices || []});
  }
}

let awaitedToken = null;

// askForToken resolves once a token has been entered. All calls that need one wait together.
function askForToken(wrong) {
  if (!awaitedToken) {
    document.getElementById('login-why').textContent = wrong ?
      'That was not it. Try again.' : 'Enter the --auth-token that fewest serve was started with. Only this tab keeps it.';
    login.hidden = false;
    login.elements.token.focus();
    awaitedToken = new Promise(resolve => {
      login.onsubmit = event => {
        event.preventDefault();
        sessionStorage.setItem('token', login.elements.token.value.trim());
        login.reset();
        login.hidden = true;
        awaitedToken = null;
        resolve();
      };
    });
  }
  return awaitedToken;
}

// request returns the response to a route such as "POST /deal", or throws a Refusal.
export async function request(route, {query = {}, body, signal} = {}) {
  const [method, path] = route.split(' ');
  for (;;) {
    const token = sessionStorage.getItem('token');
    // A header holds bytes, so the token goes as its UTF-8.
    const headers = token ? {Authorization: 'Bearer ' + String.fromCharCode(...new TextEncoder().encode(token))} : {};
    let response;
    try {
      // The path is relative, so that a proxy can serve the page under a prefix.
      response = await fetch(`.${path}?${new URLSearchParams(query)}`, {method, headers, body, signal});
    } catch (error) {
      throw error.name === 'AbortError' ? error : new Refusal(0, {error: 'The server does not answer.'});
    }
    if (response.ok) return response;
    if (response.status !== 401) {
      throw new Refusal(response.status, await response.json().catch(() => ({error: `The server answered ${response.status}.`})));
    }
    if (token === sessionStorage.getItem('token')) await askForToken(Boolean(token));
  }
}

export async function call(route, options) {
  return (await request(route, options)).json();
}

// poll calls look about once a second while the tab is in view, until the signal
// ends it or look returns "done". It says on the page why a call fails.
export async function poll(signal, look) {
  const patience = 12000;
  for (let outcome; outcome !== 'done' && !signal.aborted;) {
    // A server that is frozen neither answers nor closes the connection.
    const silence = setTimeout(() => login.hidden && showAway('The server does not answer.'), patience);
    try {
      if (!document.hidden) outcome = await look();
      showAway('');
    } catch (error) {
      showAway(signal.aborted ? '' : error.message);
    }
    clearTimeout(silence);
    await new Promise(resolve => setTimeout(resolve, 1000));
  }
}

export function showAway(why) {
  const text = why && `${sentence(why)} The page keeps trying.`;
  if (away.textContent !== text) away.textContent = text;
  away.hidden = !why;
}

export function sentence(text) {
  return text.replace(/^[a-z]/, letter => letter.toUpperCase()).replace(/\.?$/, '.');
}

// The address after "#" names the view. A view fills an element, and stops when its signal ends.

import {showAway} from './api.js';
import {batchView} from './batch.js';
import {boardView} from './board.js';
import {fileView} from './file.js';
import {fleetView} from './fleet.js';

const views = new Map([['', fleetView], ['batch', batchView], ['file', fileView], ['board', boardView]]);
const main = document.querySelector('main');
let shown = new AbortController();

function route() {
  const address = new URL(location.hash.slice(1).replace(/^\/*/, '/'), 'http://page');
  const [, view, id] = address.pathname.split('/');
  shown.abort();
  shown = new AbortController();
  showAway('');
  for (const link of document.querySelectorAll('nav a')) {
    link.setAttribute('aria-current', link.hash === '#/' + (view === 'batch' ? '' : view) ? 'page' : 'false');
  }
  main.replaceChildren();
  (views.get(view) || fleetView)(main, shown.signal, {id, query: address.searchParams});
}

addEventListener('hashchange', () => {
  main.focus({preventScroll: true});
  scrollTo(0, 0);
  route();
});
route();

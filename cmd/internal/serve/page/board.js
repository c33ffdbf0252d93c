import {call, poll, sentence} from './api.js';
import {el, figure, name, picture, plural, update} from './dom.js';

const directions = {U: ['up', '↑'], L: ['left', '←'], D: ['down', '↓'], R: ['right', '→']};
const keys = new Map([['ArrowUp', 'U'], ['ArrowLeft', 'L'], ['ArrowDown', 'D'], ['ArrowRight', 'R']]);
const games = {
  puzzle: {title: 'Sliding puzzle', aim: 'Put the tiles in order.'},
  marble: {title: 'Marbles', aim: 'Roll red into a hole. No move may drop blue.'},
  sokoban: {title: 'Sokoban', aim: 'Push every box onto a green goal.'},
};
const firstBoard = '4 1 3\n7 2 6\n0 5 8';

const asText = rows => rows.map(row => Array.isArray(row) ? row.join(' ') : row);

function distance(position, result) {
  if (position.solved) return figure('Distance', 'Solved', 'this is the goal');
  if (!result) return figure('Distance', '…', 'searching');
  if (result.status === 'solved') return figure('Distance', plural(result.moves.length, 'move'), 'proved shortest');
  if (result.status === 'unsolvable') return figure('Distance', 'Dead end', 'no moves solve it');
  return figure('Distance', result.lower_bound ? `≥ ${plural(result.lower_bound, 'move')}` : 'unknown', name(result.error));
}

function rules(position) {
  const aim = position.goal ? `Reach the goal ${asText(position.goal).join(' / ')}.` : games[position.kind].aim;
  return `${aim} Moves are ${position.notation}.`;
}

export function boardView(main, signal, {query}) {
  document.title = 'Board · fewest';
  let board = '';
  let played = '';
  let position = null;
  let hinted = false;
  const results = new Map(); // by the moves that lead to their position
  let job = null; // the one request that is waiting for a worker
  let turn = Promise.resolve();
  signal.addEventListener('abort', stopJob);

  // inTurn makes a listener that waits for the earlier ones, so that quick keys are played in order and none is lost.
  const inTurn = action => () => {
    turn = turn.then(action).catch(complain);
  };
  const text = el('textarea', {rows: 8, spellcheck: 'false', autocapitalize: 'off', wrap: 'off'});
  const trouble = el('p', {class: 'notice bad', role: 'alert', hidden: true});
  const unserved = el('p', {class: 'notice', role: 'status', hidden: true}, 'No worker is running for this game. Start one with ', el('code', {}, 'fewest worker'), '.');
  const stage = el('section', {class: 'card stage', tabindex: 0, role: 'application', 'aria-label': 'The board. Play it with the arrow keys.'});
  const facts = el('div', {class: 'stack', 'aria-live': 'polite'});
  const solution = el('code');
  const pad = Object.entries(directions).map(([move, [word, arrow]]) =>
    el('button', {class: word, value: move, 'aria-label': word, onclick: inTurn(() => play(move))}, arrow));
  const back = el('button', {onclick: inTurn(undo)}, 'Undo');
  const restart = el('button', {onclick: inTurn(() => go(''))}, 'Restart');
  const hint = el('button', {onclick: inTurn(showHint)}, 'Hint');
  const step = el('button', {class: 'primary', onclick: inTurn(playBest)}, 'Step');
  const key = label => el('kbd', {}, label);
  const controls = el('section', {class: 'card', hidden: true}, facts,
    el('div', {class: 'spread'}, el('div', {class: 'pad'}, pad), el('div', {class: 'commands'}, step, hint, back, restart)),
    el('p', {class: 'faint wide'}, 'The arrow keys move. ', key('N'), ' steps through the solution, ', key('H'), ' hints and ', key('Backspace'), ' undoes.'),
    el('details', {}, el('summary', {}, 'A shortest solution from here'), solution));
  const source = el('section', {class: 'card'},
    el('label', {}, 'Paste a board of any game, as text or as a JSON row', text),
    el('div', {}, el('button', {onclick: inTurn(() => load(text.value))}, 'Open')));
  const dealers = Object.entries(games).map(([game, {title}]) => el('button', {onclick: () => deal(game).catch(complain)}, title));
  main.append(
    el('div', {class: 'spread'}, el('h1', {}, 'Play a board'), el('div', {class: 'actions fill'}, el('span', {class: 'faint wide'}, 'New board:'), dealers)),
    trouble, unserved, el('div', {class: 'pair', onkeydown: press}, stage, el('div', {class: 'stack'}, controls, source)));
  inTurn(() => load(query.get('board') || firstBoard))();

  // While an answer is missing, this says why, and asks for it again once the server is back.
  poll(signal, async () => {
    const game = job ? job.game : isUnknown() && position.kind;
    const fleet = game && await call('GET /fleet', {signal});
    unserved.hidden = !fleet || fleet.workers.some(worker => worker.kinds.includes(game));
    if (!job) search();
  });

  function complain(error) {
    if (error.name === 'AbortError') return;
    trouble.hidden = false;
    update(trouble, name(sentence(error.message)));
  }

  function press(event) {
    const pressed = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = keys.has(pressed) ? () => play(keys.get(pressed)) : new Map([['n', playBest], ['h', showHint], ['Backspace', undo]]).get(pressed);
    if (!action || !position || event.target === text || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    inTurn(action)();
  }

  // startJob calls a route that needs a worker, in place of any such call that is still waiting.
  async function startJob(game, route, options) {
    stopJob();
    const own = job = {game, control: new AbortController()};
    try {
      return await call(route, {...options, signal: own.control.signal});
    } finally {
      if (job === own) job = null;
    }
  }

  function stopJob() {
    if (job) job.control.abort();
    job = null;
  }

  async function deal(game) {
    const dealt = await startJob(game, 'POST /deal', {query: {game}});
    inTurn(() => load(asText(dealt.board).join('\n')))();
  }

  async function load(pasted) {
    const first = await call('POST /position', {body: JSON.stringify({board: pasted}), signal});
    board = text.value = pasted;
    results.clear();
    history.replaceState(null, '', '#/board?' + new URLSearchParams({board}));
    arrive('', first);
    stage.focus();
  }

  async function go(moves) {
    arrive(moves, await call('POST /position', {body: JSON.stringify({board, moves}), signal}));
  }

  // arrive shows a position at once. Its distance follows, since that may take a search.
  function arrive(moves, reached) {
    [played, position, hinted, trouble.hidden] = [moves, reached, false, true];
    stopJob();
    search();
    draw();
  }

  function isUnknown() {
    return position && !position.solved && !results.has(played);
  }

  async function search() {
    if (!isUnknown() || signal.aborted) return;
    const moves = played;
    try {
      const result = await startJob(position.kind, 'POST /position', {body: JSON.stringify({board, moves, search: true})});
      results.set(moves, result);
      // What is left of a shortest solution is a shortest solution too.
      for (let i = 1; result.status === 'solved' && i < result.moves.length; i++) {
        results.set(moves + result.moves.slice(0, i), {status: 'solved', moves: result.moves.slice(i)});
      }
    } catch (error) {
      // After any other failure, the poll tries again.
      if (error.status >= 400 && error.status < 500) results.set(moves, {status: 'failed', error: error.message});
    }
    draw();
  }

  // shortest returns a shortest solution of the position after these moves, or '' if none is known.
  function shortest(moves) {
    const result = results.get(moves);
    return result && result.status === 'solved' ? result.moves : '';
  }

  async function play(move) {
    if (!position.solved && position.legal.includes(move)) await go(played + move);
  }

  async function playBest() {
    if (shortest(played)) await go(played + shortest(played)[0]);
  }

  async function undo() {
    if (played) await go(played.slice(0, -1));
  }

  function showHint() {
    hinted = true;
    draw();
  }

  function draw() {
    const [best] = shortest(played);
    update(stage, picture(position.picture, asText(position.board).join(' / ')));
    update(facts,
      el('div', {class: position.solved ? 'figures two solved' : 'figures two'}, distance(position, results.get(played)),
        figure('Played', plural(played.length, 'move'), shortest('') && `the fewest are ${shortest('').length}`)),
      el('p', {class: 'rules'}, hinted && best ? el('strong', {}, `Hint: go ${directions[best][0]}.`) : rules(position)));
    update(solution, shortest(played) || (position.solved ? 'No move is left.' : 'None is known.'));
    for (const button of pad) {
      // A disabled button would lose the focus, and the arrow keys with it.
      button.setAttribute('aria-disabled', position.solved || !position.legal.includes(button.value));
      button.classList.toggle('primary', hinted && button.value === best);
    }
    for (const [button, usable] of [[step, best], [hint, best], [back, played], [restart, played]]) button.setAttribute('aria-disabled', !usable);
    controls.hidden = false;
  }
}

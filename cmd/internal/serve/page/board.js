import {call, sentence} from './api.js';
import {el, figure, name, picture, plural, update} from './dom.js';

const directions = {U: ['up', '↑'], L: ['left', '←'], D: ['down', '↓'], R: ['right', '→']};
const keys = new Map([['ArrowUp', 'U'], ['ArrowLeft', 'L'], ['ArrowDown', 'D'], ['ArrowRight', 'R']]);
const games = [['puzzle', 'Sliding puzzle'], ['marble', 'Marbles'], ['sokoban', 'Sokoban']];

function distance(position, result) {
  if (position.solved) return figure('Distance', 'Solved', 'this is the goal');
  if (!result) return figure('Distance', '…', 'searching');
  if (result.status === 'solved') return figure('Distance', plural(result.moves.length, 'move'), 'proved shortest');
  if (result.status === 'unsolvable') return figure('Distance', 'Dead end', 'no moves solve it');
  return figure('Distance', `≥ ${plural(result.lower_bound || 0, 'move')}`, result.error);
}

export function boardView(main, signal, {query}) {
  document.title = 'Board · fewest';
  let board = '';
  let played = '';
  let position = null;
  let hinted = false;
  const results = new Map(); // by the moves that lead to their position
  let searching = new AbortController();
  let turn = Promise.resolve();
  signal.addEventListener('abort', () => searching.abort());

  // inTurn makes a listener that waits for the earlier ones, so that quick keys are played in order and none is lost.
  const inTurn = action => () => {
    turn = turn.then(action).catch(complain);
  };
  const text = el('textarea', {rows: 8, spellcheck: 'false', autocapitalize: 'off', wrap: 'off', placeholder: '1 0 3\n4 2 5\n7 8 6'});
  const trouble = el('p', {class: 'notice bad', role: 'alert', hidden: true});
  const stage = el('div', {class: 'stage', tabindex: 0, role: 'application', 'aria-label': 'The board. Play it with the arrow keys.'},
    el('p', {class: 'empty'}, 'Paste a board, or make one.'));
  const facts = el('div', {class: 'stack', 'aria-live': 'polite'});
  const pad = Object.entries(directions).map(([move, [word, arrow]]) =>
    el('button', {class: word, value: move, 'aria-label': word, onclick: inTurn(() => play(move))}, arrow));
  const back = el('button', {onclick: inTurn(undo)}, 'Undo');
  const restart = el('button', {onclick: inTurn(() => go(''))}, 'Restart');
  const hint = el('button', {onclick: inTurn(showHint)}, 'Hint');
  const step = el('button', {class: 'primary', onclick: inTurn(playBest)}, 'Step');
  const controls = el('section', {class: 'card', hidden: true}, facts,
    el('div', {class: 'spread'}, el('div', {class: 'pad'}, pad), el('div', {class: 'actions'}, step, hint, back, restart)),
    el('p', {class: 'faint'}, 'Arrow keys move, N plays the next move of the solution, H hints and Backspace takes a move back.'));
  const source = el('section', {class: 'card'},
    el('label', {}, 'A board of any game, in any spelling', text),
    el('div', {class: 'spread'},
      el('button', {class: 'primary', onclick: inTurn(() => load(text.value))}, 'Open'),
      el('div', {class: 'actions'}, el('span', {class: 'faint'}, 'New:'), games.map(([game, title]) => el('button', {onclick: inTurn(() => deal(game))}, title)))));
  main.append(el('h1', {}, 'Play a board'), trouble,
    el('div', {class: 'pair', onkeydown: press}, el('section', {class: 'card'}, stage), el('div', {class: 'stack'}, controls, source)));
  if (query.has('board')) inTurn(() => load(query.get('board')))();

  function complain(error) {
    trouble.hidden = signal.aborted;
    update(trouble, name(sentence(error.message)));
  }

  function press(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = keys.has(key) ? () => play(keys.get(key)) : new Map([['n', playBest], ['h', showHint], ['Backspace', undo]]).get(key);
    if (!action || !position || event.target === text || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    inTurn(action)();
  }

  async function deal(game) {
    const rows = (await call('POST /deal', {query: {game}, signal})).board;
    await load(rows.map(row => Array.isArray(row) ? row.join(' ') : row).join('\n'));
  }

  async function load(pasted) {
    const first = await look(pasted, '', false, signal);
    board = text.value = pasted;
    results.clear();
    history.replaceState(null, '', '#/board?' + new URLSearchParams({board}));
    arrive('', first);
    stage.focus();
  }

  function look(start, moves, search, until) {
    return call('POST /position', {body: JSON.stringify({board: start, moves, search}), signal: until});
  }

  async function go(moves) {
    arrive(moves, await look(board, moves, false, signal));
  }

  // arrive shows a position at once. Its distance follows, since that may take a search.
  function arrive(moves, reached) {
    [played, position, hinted, trouble.hidden] = [moves, reached, false, true];
    searching.abort();
    searching = new AbortController();
    const until = searching.signal;
    if (!results.has(moves) && !reached.solved) {
      look(board, moves, true, until).then(result => {
        if (until.aborted) return;
        results.set(moves, result);
        // What is left of a shortest solution is a shortest solution too.
        for (let i = 1; result.status === 'solved' && i < result.moves.length; i++) {
          results.set(moves + result.moves.slice(0, i), {status: 'solved', moves: result.moves.slice(i)});
        }
        draw();
      }, error => until.aborted || complain(error));
    }
    draw();
  }

  function best() {
    const result = results.get(played);
    return !position.solved && result && result.status === 'solved' ? result.moves[0] : '';
  }

  async function play(move) {
    if (!position.solved && position.legal.includes(move)) await go(played + move);
  }

  async function playBest() {
    if (best()) await go(played + best());
  }

  async function undo() {
    if (played) await go(played.slice(0, -1));
  }

  function showHint() {
    hinted = true;
    draw();
  }

  function draw() {
    const shortest = results.has('') && results.get('').status === 'solved' && results.get('').moves;
    const hintText = hinted && best() && `Hint: go ${directions[best()][0]}.`;
    update(stage, picture(position.picture, position.board.join(' / ')));
    update(facts,
      el('div', {class: 'figures two'}, distance(position, results.get(played)),
        figure('Played', plural(played.length, 'move'), shortest ? `the fewest are ${shortest.length}` : '')),
      el('p', {}, el('strong', {}, hintText), hintText && ' ', el('span', {class: 'faint'}, `Moves are ${position.notation}.`)));
    for (const button of pad) {
      // A disabled button would lose the focus, and the arrow keys with it.
      button.setAttribute('aria-disabled', position.solved || !position.legal.includes(button.value));
      button.classList.toggle('primary', hinted && button.value === best());
    }
    for (const [button, usable] of [[step, best()], [hint, best()], [back, played], [restart, played]]) button.setAttribute('aria-disabled', !usable);
    controls.hidden = false;
  }
}

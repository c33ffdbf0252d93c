import {call, sentence} from './api.js';
import {el, name, plural, thumbnail, update} from './dom.js';

const example = [
  {id: 'eight', board: [[8, 6, 7], [2, 5, 4], [3, 0, 1]]},
  {id: 'swapped', board: [[2, 1, 3], [4, 5, 6], [7, 8, 0]]},
  {id: 'marbles', board: ['#######', '#...RB#', '#.#####', '#.....#', '#####.#', '#O....#', '#######']},
  {id: 'boxes', board: ['#######', '#     #', '# $$  #', '# #.. #', '#@    #', '#######']},
];

// offeredOptions returns the options of an upload by name, from the server's own description.
async function offeredOptions(signal) {
  const description = await call('GET /openapi.json', {signal});
  return new Map(description.paths['/batches'].post.parameters.map(parameter => [parameter.name, parameter]));
}

// optionsIn returns the pairs of a name and a value in words such as --goal first --header no.
function optionsIn(words) {
  return words.flatMap((word, i) => i % 2 === 0 ? [[word.slice(2), words[i + 1]]] : []);
}

function describe(found) {
  // The pictures are no links, since leaving the view would forget the file.
  const card = (record, i) => thumbnail({id: record.id}, found.pictures[i], 'Line ' + record.line, el('div', {class: 'outcome'}, name(record.error || record.kind)));
  return [
    el('h2', {}, 'How it will be read'),
    el('dl', {},
      el('dt', {}, 'Format'), el('dd', {}, found.format),
      found.why && found.why.length > 0 && [el('dt', {}, 'Because'), el('dd', {}, name(found.why.join('; ')))],
      found.records.some(record => record.kind === 'puzzle') && [el('dt', {}, 'Goal of puzzles'), el('dd', {}, name(found.goal))]),
    el('h2', {}, 'Its first rows'),
    found.records.length ? el('ol', {class: 'rows'}, found.records.map(card)) : el('p', {class: 'empty'}, 'The file has no rows.'),
  ];
}

export function fileView(main, signal) {
  document.title = 'Solve a file · fewest';
  let file = null;
  let offered = new Map();
  let latest = 0; // the number of the last inspection, since answers can overtake each other
  const fields = new Map();

  const chooser = el('input', {type: 'file', class: 'unseen', onchange: () => choose(chooser.files[0])});
  const prompt = el('span', {class: 'prompt'},
    el('strong', {}, 'Drop a file of boards here'),
    el('span', {class: 'faint'}, 'JSON, CSV or plain text, with sliding puzzles, marble boards or Sokoban levels'));
  const zone = el('label', {class: 'drop'}, chooser, prompt, el('span', {class: 'button'}, 'Choose a file'));
  const sample = el('button', {onclick: () => choose(new File(example.map(row => JSON.stringify(row) + '\n'), 'example.jsonl'))}, 'Try an example');
  const reading = el('section', {class: 'card', hidden: true, 'aria-live': 'polite'});
  const list = el('div', {class: 'options'});
  const adder = el('select', {'aria-label': 'Add an option', onchange: addOption}, el('option', {}, 'Add an option…'));
  const solve = el('button', {type: 'button', class: 'primary', onclick: submit}, 'Solve');
  const settings = el('section', {class: 'card', hidden: true}, el('h2', {}, 'Options'), list, el('div', {class: 'spread'}, adder, solve));
  main.append(el('div', {class: 'spread'}, el('h1', {}, 'Solve a file'), sample), zone, reading, settings);
  // The whole window takes a file, since the browser would otherwise leave the page to show one that misses.
  for (const type of ['dragover', 'dragleave', 'drop']) addEventListener(type, drag, {signal});

  function drag(event) {
    event.preventDefault();
    zone.classList.toggle('over', event.type === 'dragover');
    if (event.type === 'drop') choose(event.dataTransfer.files[0]);
  }

  function choose(picked) {
    if (!picked) return;
    file = picked;
    chooser.value = ''; // so that the same file can be chosen again, once it is edited
    fields.clear(); // they were for another file
    list.replaceChildren();
    zone.classList.add('chosen');
    update(prompt, el('strong', {}, name(file.name)), el('span', {class: 'faint'}, plural(file.size, 'byte')));
    show(false, el('p', {class: 'empty'}, 'Reading…'));
    inspect();
  }

  function fieldFor(option) {
    if (!fields.has(option)) {
      const {schema, description} = offered.get(option);
      fields.set(option, schema.type === 'boolean' ?
        el('select', {name: option, onchange: inspect}, ['', 'true', 'false'].map(value => el('option', {}, value))) :
        el('input', {name: option, autocapitalize: 'off', spellcheck: 'false', onchange: inspect}));
      list.append(el('label', {}, el('code', {}, '--' + option), fields.get(option), el('span', {class: 'faint'}, description)));
    }
    return fields.get(option);
  }

  function addOption() {
    const field = fieldFor(adder.value);
    adder.selectedIndex = 0;
    field.focus();
    if (field instanceof HTMLSelectElement) {
      field.value = 'true';
      inspect();
    }
  }

  function query() {
    const given = [...fields].filter(([, field]) => field.value !== '').map(([option, field]) => [option, field.value]);
    return {name: [...file.name].slice(0, 50).join(''), ...Object.fromEntries(given)};
  }

  async function inspect() {
    const own = ++latest;
    try {
      if (offered.size === 0) {
        offered = await offeredOptions(signal);
        adder.append(...[...offered.keys()].sort().map(option => el('option', {value: option}, '--' + option)));
      }
      const found = await call('POST /inspect', {query: query(), body: file, signal});
      if (own === latest) show(found.records.length > 0, ...describe(found));
    } catch (error) {
      if (own === latest) refuse(error);
    }
  }

  function show(solvable, ...content) {
    reading.replaceChildren(...content);
    reading.hidden = settings.hidden = false;
    solve.disabled = !solvable;
  }

  // refuse shows the cause, a button for each way to read the file, and a field for each option that the cause names.
  function refuse(error) {
    const settle = flags => () => {
      for (const [option, value] of optionsIn(flags)) fieldFor(option).value = value;
      inspect();
    };
    const choices = (error.choices || []).filter(choice => optionsIn(choice.flags).every(([option]) => offered.has(option)));
    const passing = error.status === 0 || error.status >= 500;
    show(false, el('h2', {}, passing ? 'The server cannot take it now' : 'It cannot be solved as it is'),
      el('p', {class: 'notice bad'}, name(sentence(choices.length ? error.reason : error.message))),
      passing ? el('div', {}, el('button', {onclick: inspect}, 'Try again')) : '',
      choices.length ? el('p', {}, 'Choose how to read it:') : '',
      ...choices.map(choice => el('div', {class: 'choice'},
        el('button', {onclick: settle(choice.flags)}, choice.flags.join(' ')), el('span', {class: 'faint'}, name(choice.makes)))));
    for (const [, option] of error.message.matchAll(/--([a-z-]+)/g)) {
      if (offered.has(option)) fieldFor(option);
    }
  }

  async function submit() {
    latest++; // an inspection that is still under way must not enable the button again
    solve.disabled = true;
    try {
      location.hash = '#/batch/' + (await call('POST /batches', {query: query(), body: file, signal})).id;
    } catch (error) {
      refuse(error);
    }
  }
}

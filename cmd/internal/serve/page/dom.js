// Everything on the page is built from these. A string is always text, never markup.

const svgTags = new Set(['svg', 'path', 'line']);

// el makes an element. A property that begins with "on" is a listener, and one that is false is left out.
export function el(tag, properties = {}, ...children) {
  const node = svgTags.has(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith('on')) {
      node.addEventListener(name.slice(2), value);
    } else if (name === 'share') {
      node.style.setProperty('--share', value);
    } else if (value !== false) {
      node.setAttribute(name, value === true ? '' : value);
    }
  }
  node.append(...present(children));
  return node;
}

function present(children) {
  return children.flat(Infinity).filter(child => child || child === 0);
}

// update gives a node these children, and keeps the nodes that it can. So what is
// drawn again each second loses neither the focus nor a selection. A node that is
// kept has its old listeners, which must therefore not depend on the data.
export function update(node, ...children) {
  const fresh = el('div', {}, children);
  merge(node, [...fresh.childNodes]);
}

function merge(parent, children) {
  children.forEach((fresh, i) => {
    const old = parent.childNodes[i];
    if (!old) {
      parent.append(fresh);
    } else if (old.nodeName !== fresh.nodeName) {
      old.replaceWith(fresh);
    } else if (old.nodeType === Node.TEXT_NODE) {
      if (old.data !== fresh.data) old.data = fresh.data;
    } else {
      copyAttributes(old, fresh);
      merge(old, [...fresh.childNodes]);
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function copyAttributes(to, from) {
  for (const name of to.getAttributeNames()) {
    if (!from.hasAttribute(name)) to.removeAttribute(name);
  }
  for (const {name, value} of from.attributes) {
    if (name === 'style') {
      to.style.cssText = from.style.cssText; // the content policy forbids the attribute
    } else if (to.getAttribute(name) !== value) {
      to.setAttribute(name, value);
    }
  }
}

// name sets users' text apart, so that its direction cannot turn the text around it.
export function name(text) {
  return el('bdi', {}, text);
}

// picture shows a board without the white paper that it is drawn on, which would glare in dark mode.
export function picture(svg, description) {
  return el('img', {class: 'picture', src: 'data:image/svg+xml,' + encodeURIComponent(svg.replace(/<rect width=.*>/, '')), alt: description});
}

// thumbnail is a row of a batch or of a file: its picture, its id or else its place, and some notes.
// If the row has its board, the picture is a link to play that.
export function thumbnail(row, svg, place, ...notes) {
  const id = row.id === undefined || typeof row.id === 'string' ? row.id : JSON.stringify(row.id);
  const href = Boolean(row.board) && '#/board?' + new URLSearchParams({board: JSON.stringify({board: row.board, goal: row.goal})});
  return el('li', {},
    svg ? el('a', {href, class: 'frame'}, picture(svg, place)) : el('div', {class: 'frame faint'}, 'No board'),
    el('strong', {class: 'clip', title: id ? `${place}: ${id}` : false}, name(id || place)),
    notes);
}

export function badge(word) {
  return el('span', {class: 'badge ' + word}, word.replace('_', ' '));
}

export function bar(share, description) {
  return el('div', {class: 'bar', role: 'progressbar', 'aria-label': description, 'aria-valuenow': Math.round(100 * share)}, el('div', {share, class: share > 0 && 'some'}));
}

export function figure(label, value, note) {
  return el('div', {class: 'figure'}, el('span', {class: 'faint'}, label), el('strong', {}, value), el('span', {class: 'faint'}, note));
}

// table takes columns of a heading, a class and a function that makes a row's cell.
export function table(columns, rows) {
  return el('table', {},
    el('thead', {}, el('tr', {}, columns.map(([heading, kind]) => el('th', {class: kind, scope: 'col'}, heading)))),
    el('tbody', {}, rows.map(row => el('tr', {}, columns.map(([heading, kind, cell]) => el('td', {class: kind, 'data-label': heading}, cell(row)))))));
}

export function count(n) {
  return Math.round(n).toLocaleString('en');
}

export function plural(n, one, many = one + 's') {
  return `${count(n)} ${n === 1 ? one : many}`;
}

// percent shows 100 only for the whole, and 0 only for nothing.
export function percent(share) {
  if (share > 0 && share < 0.001) return '< 0.1%';
  return Math.floor(1000 * share) / 10 + '%';
}

export function rate(n) {
  return n > 0 && n < 10 ? n.toFixed(1) : count(n);
}

export function duration(seconds) {
  const whole = Math.round(seconds);
  if (seconds > 0 && seconds < 10) return `${seconds.toFixed(1)} s`;
  if (whole < 100) return `${whole} s`;
  if (whole < 100 * 60) return `${Math.round(whole / 60)} min`;
  return whole < 48 * 3600 ? `${(whole / 3600).toFixed(1)} h` : `${count(whole / 86400)} days`;
}

/** Finds a passage on the page: in rendered Markdown or in an output. */
import { IPassage, locateRendered } from './locate';

const UNSEEN =
  'style, script, mjx-container, .jp-OutputPrompt, .jp-InternalAnchorLink, .jp-RenderedJSON .filter';

export function locateInElement(element: Element, passage: IPassage): Range | null {
  const nodes: Text[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (!walker.currentNode.parentElement?.closest(UNSEEN)) {
      nodes.push(walker.currentNode as Text);
    }
  }
  const span = locateRendered(nodes.map(node => node.data).join(''), passage);
  if (!span) {
    return null;
  }
  const range = document.createRange();
  let offset = 0;
  for (const node of nodes) {
    if (offset <= span.start && span.start < offset + node.length) {
      range.setStart(node, span.start - offset);
    }
    if (offset < span.end && span.end <= offset + node.length) {
      range.setEnd(node, span.end - offset);
    }
    offset += node.length;
  }
  range.startContainer.parentElement?.closest('details')?.setAttribute('open', '');
  return range;
}

/** A typeset formula no longer holds its source, so the whole of it stands for the match. */
export function onlyFormula(element: Element): Range | null {
  const [formula, ...others] = element.querySelectorAll('mjx-container');
  if (!formula || others.length > 0) {
    return null;
  }
  const range = document.createRange();
  range.selectNodeContents(formula);
  return range;
}

/** A JSON output starts folded. Its own Find box unfolds what matches, and changes no data. */
export function unfoldJson(element: Element, { text }: IPassage): void {
  const box = element.querySelector<HTMLInputElement>('.jp-RenderedJSON input');
  const [longest = text] = text.split(/[\s":]+/).sort((one, other) => other.length - one.length);
  if (box && box.value !== longest) {
    // React notices a new value only if it is set through the prototype.
    Reflect.set(HTMLInputElement.prototype, 'value', longest, box);
    box.dispatchEvent(new Event('input', { bubbles: true }));
  }
}

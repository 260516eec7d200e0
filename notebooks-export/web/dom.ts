type Child = Node | string | false | undefined;

/** Strings become text nodes, so nothing that a user wrote is ever read as HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** A sentence in which no line breaks inside a JVM flag. */
export const sentence = (text: string): (Node | string)[] =>
  text.split(/((?<![\w-])-[XD]\S+)/).map((part, index) => (index % 2 === 1 ? element("span", "flag", part) : part));

export function button(label: string, title: string, action: () => void): HTMLButtonElement {
  const made = element("button", "", label);
  made.type = "button";
  made.title = title;
  made.addEventListener("click", action);
  return made;
}

export function byId<Type extends HTMLElement>(id: string, type: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}.`);
  return found;
}

/** Lets the browser paint and handle input. */
export const breathe = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

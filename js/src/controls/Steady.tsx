/** An unseen copy with the widest numbers holds the room, so that nothing below moves in a drag. */
import type { ComponentChildren } from "preact";

interface Props {
  bold?: string;
  text: string;
  children: ComponentChildren;
}

export function Steady({ bold, text, children }: Props) {
  return (
    <div class="cl-steady" data-bold={bold} data-widest={text}>
      {children}
    </div>
  );
}

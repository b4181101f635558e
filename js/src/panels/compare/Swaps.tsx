/** Today's rule beside this one, and every move of rows between their actions. */
import { useProposal } from "../../state/proposal";
import { useTable } from "../../state/tables";
import { Table } from "../tables/Table";

export function Swaps() {
  const { moved, edited } = useProposal();
  // In a file, what the reader has changed is never called the proposal.
  const own = moved ? "Your cutoff" : edited.length > 0 && "Proposed, with your changes";
  return (
    <>
      <Table
        table={useTable("Today and proposed")}
        name={({ name }, label) => (name === "proposed" && own) || label}
      />
      <Table table={useTable("Swaps")} />
    </>
  );
}

/** Today's rule beside this one, and every move of rows between their actions. */
import { useTable } from "../../state/tables";
import { Table } from "../tables/Table";

export const Swaps = () => (
  <>
    <Table table={useTable("Today and proposed")} />
    <Table table={useTable("Swaps")} />
  </>
);

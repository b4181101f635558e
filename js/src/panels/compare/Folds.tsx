/** The policy in each fold. */
import { useTable } from "../../state/tables";
import { Table } from "../tables/Table";

export const Folds = () => <Table table={useTable("Folds")} />;

"""Words that some dialect reserves, or reads as a value. Unquoted, they name no column."""

RESERVED = frozenset(
    """
    access accessible account add aes128 aes256 all allowoverwrite alter analyse analyze and anti
    any array as asc asensitive asof assert_rows_modified asymmetric at audit authorization auto
    autoincrement az64 backup before begin between bigint binary blanksasnull blob both break browse
    bulk by bytedict bzip2 calculated call cascade case cast change char character check checkpoint
    close cluster clustered coalesce collate collation column columns comment commit compress
    compute concurrently condition connect connection constraint contains containstable continue
    convert create credentials cross cube cume_dist current current_catalog current_database
    current_date current_path current_role current_schema current_time current_timestamp
    current_user current_user_id cursor database databases date day_hour day_microsecond day_minute
    day_second dbcc deallocate dec decimal declare default deferrable define deflate defrag delayed
    delete delete_domain_id delta delta32k dense_rank deny desc describe deterministic disable disk
    distinct distinctrow distributed div do do_domain_ids double drop dual dump each else elseif
    empty emptyasnull enable enclosed encode encryption end enum errlvl escape escaped except
    exclude exclusive exec execute exists exit explain explicit external extract false fetch file
    fillfactor first_value float float4 float8 following for force foreign freetext freetexttable
    freeze from full fulltext function generated get glob globaldict256 globaldict64k goto grant
    group grouping groups gscluster gzip hash having high_priority holdlock hour_microsecond
    hour_minute hour_second identified identity identity_insert identitycol if ignore
    ignore_domain_ids ilike immediate in increment index infile initial initially inner inout
    insensitive insert int int1 int2 int3 int4 int8 integer intersect interval into io_after_gtids
    io_before_gtids is isnull issue iterate join json_array json_exists json_object json_query
    json_serialize json_table json_value key keys kill lag lambda last_value lateral lead leading
    leave left level like limit linear lineno lines listagg load localtime localtimestamp lock long
    longblob longtext lookup loop low_priority lun luns lzo lzop map master_bind
    master_demote_to_replica master_demote_to_slave master_ssl_verify_server_cert match maxextents
    maxvalue mediumblob mediumint mediumtext merge middleint minus minute_microsecond minute_second
    mlslabel mod mode modifies modify mostly16 mostly32 mostly8 national natural new no
    no_write_to_binlog noaudit nocheck nocompress nonclustered normalize not nothing notnull nowait
    nth_value ntile null nullif nulls number numeric of off offline offset offsets oid old on online
    only open opendatasource openquery openrowset openxml optimize optimizer_costs option optionally
    or order organization out outer outfile over overlaps page_checksum parallel parse_vcol_expr
    partition pctfree percent percent_rank permissions pivot pivot_longer pivot_wider placing plan
    portion positional preceding precision prepare primary print prior privileges proc procedure
    proto public purge qualify raise raiserror range rank raw read read_write readratio reads
    readtext real reconfigure recover recursive ref_system_id references regexp rejectlog release
    rename repeat replace replication require resignal resort resource respect restore restrict
    return returning revert revoke right rlike rollback rollup row row_number rowcount rowguidcol
    rowid rownum rows rule sample save schema schemas second_microsecond securityaudit select semi
    sensitive separator session session_user set setuser share show shutdown signal similar size
    skip smallint snapshot some spatial specific sql sql_big_result sql_buffer_result sql_cache
    sql_calc_found_rows sql_no_cache sql_small_result sqlexception sqlstate sqlwarning ssl start
    starting statistics stats_auto_recalc stats_persistent stats_sample_pages stored straight_join
    struct successful summarize symmetric synonym sysdate system system_user systimestamp table
    tablesample tag tdes terminated text255 text32k textsize then timestamp tinyblob tinyint
    tinytext to top trailing tran transaction treat trigger trim true truncate truncatecolumns
    try_cast try_convert tsequal tuple type uescape uid unbounded undo union unique unlock unnest
    unpack unpivot unsigned update updatetext usage use user using utc_date utc_time utc_timestamp
    validate values varbinary varchar varchar2 varcharacter variadic varying verbose view virtual
    waitfor wallet when whenever where while window with within without write writetext xor
    year_month zerofill
    """.split()  # noqa: SIM905
)

# These two fold an unquoted name to upper case, so quotes that another engine needs would turn
# `rank` into a column that does not exist.
RESERVED_IN_ORACLE = frozenset(
    """
    access add all alter and any as asc audit between by case char check cluster column
    column_value comment compress connect create current current_date current_timestamp date
    dbtimezone decimal default delete desc distinct drop else exclusive exists false file float for
    from grant group having identified immediate in increment index initial insert integer intersect
    into is level like localtimestamp lock long maxextents minus mlslabel mode modify
    nested_table_id noaudit nocompress not nowait null number of offline on online option or order
    pctfree prior public raw rename resource revoke row rowid rownum rows select session
    sessiontimezone set share size smallint start successful synonym sysdate systimestamp table then
    to trigger true uid union unique update user validate values varchar varchar2 view when whenever
    where with
    """.split()  # noqa: SIM905
)
RESERVED_IN_SNOWFLAKE = frozenset(
    """
    all alter and any as between by case cast check column connect create current current_date
    current_time current_timestamp current_user delete distinct drop else exists false following for
    from grant group having ilike in increment insert intersect into is like localtime
    localtimestamp minus not null of on or order qualify regexp revoke rlike row rows sample select
    set some start table tablesample then to trigger true try_cast union unique update values when
    whenever where with
    """.split()  # noqa: SIM905
)

//! The breaks that are taken only where a line would otherwise be too long.

use expect_test::expect;

use crate::check;

#[test]
fn types() {
    check(
        r#"struct Inventory { by_warehouse_and_product: Map<(WarehouseIdentifier, ProductIdentifier), List<Result<StockMovement, String>>> }
        fn load(path: String) -> Result<Map<WarehouseIdentifier, List<Result<StockMovementRecord, StockMovementError>>>, String> { todo() }
        let mut pending_movements: Map<WarehouseIdentifier, List<Result<StockMovementRecord, StockMovementError>>> = [:]
        fn handlers() -> Map<WarehouseIdentifierWithRegion, fn(StockMovementRecord) -> Result<StockLevel, String>> { [:] }
        fn find_the_first_match(name_of_the_thing: String, greatest_number_of_tries: Int) -> Option<(Int, Int)> {}"#,
        expect![[r#"
            struct Inventory {
                by_warehouse_and_product: Map<
                    (WarehouseIdentifier, ProductIdentifier),
                    List<Result<StockMovement, String>>,
                >
            }
            fn load(
                path: String,
            ) -> Result<
                Map<WarehouseIdentifier, List<Result<StockMovementRecord, StockMovementError>>>,
                String,
            > {
                todo()
            }
            let mut pending_movements: Map<
                WarehouseIdentifier,
                List<Result<StockMovementRecord, StockMovementError>>,
            > = [:]
            fn handlers() -> Map<
                WarehouseIdentifierWithRegion,
                fn(StockMovementRecord) -> Result<StockLevel, String>,
            > {
                [:]
            }
            fn find_the_first_match(
                name_of_the_thing: String,
                greatest_number_of_tries: Int,
            ) -> Option<(Int, Int)> {}
        "#]],
    );
}

#[test]
fn headers() {
    check(
        r#"fn merge<Key: Hash + Ord, Left: Display + Ord, Right: Display + Ord, Merged: Display + Add, Failure: Display>(a: Key) -> Int { 1 }
        impl<Element: Display + Ord, Failure: Display + Ord> Summarise for ValidatedCollection<Element, Failure> { fn a(self) {} }
        trait VeryCapableWidget: Drawable + Clickable + Focusable + Scrollable + Resizable + Serialisable + Display {}
        for movement_of_the_day_in_the_warehouse in inventory_report_for_the_quarter_by_warehouse_and_by_the_day { x }"#,
        expect![[r#"
            fn merge<
                Key: Hash + Ord,
                Left: Display + Ord,
                Right: Display + Ord,
                Merged: Display + Add,
                Failure: Display,
            >(a: Key) -> Int {
                1
            }
            impl<Element: Display + Ord, Failure: Display + Ord> Summarise
                    for ValidatedCollection<Element, Failure> {
                fn a(self) {}
            }
            trait VeryCapableWidget: Drawable + Clickable + Focusable + Scrollable + Resizable
                    + Serialisable + Display {}
            for movement_of_the_day_in_the_warehouse in
                    inventory_report_for_the_quarter_by_warehouse_and_by_the_day {
                x
            }
        "#]],
    );
}

#[test]
fn expressions() {
    check(
        r#"let Some(warehouse_identifier_with_region) = lookup_table_of_warehouses_by_their_short_name[name] else { return }
        let f = |first_parameter_name: Int, second_parameter_name: Int, third_parameter_name: Int, fourth_parameter: Int| 1
        let r = first_index_of_the_interesting_window_in_the_buffer..last_index_of_the_interesting_window_in_the_buffer
        inventory_report_for_the_quarter.summary_of_all_the_warehouses.totals_by_product.items_in_the_stock_room.count()
        the_table_of_warehouses_by_their_short_name_and_region[the_short_name_of_the_warehouse_that_was_asked_for]
        match x { SomeEnumeration::FirstAlternative(the_value) if the_value_is_acceptable_for_this_particular_purpose => 1 }"#,
        expect![[r#"
            let Some(warehouse_identifier_with_region) = lookup_table_of_warehouses_by_their_short_name[name]
            else { return }
            let f = |
                first_parameter_name: Int,
                second_parameter_name: Int,
                third_parameter_name: Int,
                fourth_parameter: Int,
            | 1
            let r = first_index_of_the_interesting_window_in_the_buffer
                ..last_index_of_the_interesting_window_in_the_buffer
            inventory_report_for_the_quarter.summary_of_all_the_warehouses.totals_by_product
                .items_in_the_stock_room.count()
            the_table_of_warehouses_by_their_short_name_and_region[
                the_short_name_of_the_warehouse_that_was_asked_for
            ]
            match x {
                SomeEnumeration::FirstAlternative(
                    the_value,
                ) if the_value_is_acceptable_for_this_particular_purpose => 1
            }
        "#]],
    );
}

#[test]
fn an_empty_map_stays_whole() {
    check(
        r#"let mut movements_by_warehouse_and_product: Map<WarehouseIdentifier, List<StockMovementRecords>> = [:]"#,
        expect![[r#"
            let mut movements_by_warehouse_and_product: Map<WarehouseIdentifier, List<StockMovementRecords>> =
                [:]
        "#]],
    );
}

#[test]
fn width_is_in_columns() {
    check(
        r#"let w = ["日本語日本語日本語日本語日本語日本語日本語", "日本語日本語日本語日本語日本語日本語日本語", "日本語日本語"]
        let fits = ["日本語日本語日本語日本語日本語日本語日本語", "éééééééééééééééééééééééééééééééééééé"]
        let short = ["日本語", "日本語", "日本語", "日本語", "日本語", "日本語", "日本語", "日本語", "日本語", "日本語", "日本語", "日本語"]"#,
        expect![[r#"
            let w = [
                "日本語日本語日本語日本語日本語日本語日本語",
                "日本語日本語日本語日本語日本語日本語日本語",
                "日本語日本語",
            ]
            let fits = ["日本語日本語日本語日本語日本語日本語日本語", "éééééééééééééééééééééééééééééééééééé"]
            let short = [
                "日本語", "日本語", "日本語", "日本語", "日本語", "日本語", "日本語", "日本語", "日本語",
                "日本語", "日本語", "日本語",
            ]
        "#]],
    );
}

#[test]
fn a_string_that_fits_nowhere_moves_nothing() {
    check(
        r#"let names: List<String> = "a string that is far too long to fit on any line of one hundred columns, wherever it may be put at all".lines()"#,
        expect![[r#"
            let names: List<String> = "a string that is far too long to fit on any line of one hundred columns, wherever it may be put at all".lines()
        "#]],
    );
}

#[test]
fn let_chains_named_arguments_and_bases() {
    check(
        "if let Some(customer) = customers.get(identifier) && customer.is_active && let Ok(order) = latest_order(customer) { ship(order) }
        fn pad(text: String, width: Int = default_width_of_the_terminal(), fill: Char = ' ', align: Align = Align::Left) {}
        let options = Options { the_number_of_results: 10, the_name_of_the_file: name, is_verbose: true, ..defaults }
        retry(connection, attempts: 3, action: |attempt| { print(attempt); connect(connection) })
        let fn walk(node: Int, depth_of_the_node: Int, seen_so_far: Set<Int>, edges: Map<Int, List<Int>>) -> Int { 1 }
        while let Some(a) = b # first
            # second
            && a { 1 }",
        expect![[r#"
            if let Some(customer) = customers.get(identifier)
                    && customer.is_active
                    && let Ok(order) = latest_order(customer) {
                ship(order)
            }
            fn pad(
                text: String,
                width: Int = default_width_of_the_terminal(),
                fill: Char = ' ',
                align: Align = Align::Left,
            ) {}
            let options = Options {
                the_number_of_results: 10,
                the_name_of_the_file: name,
                is_verbose: true,
                ..defaults
            }
            retry(connection, attempts: 3, action: |attempt| {
                print(attempt)
                connect(connection)
            })
            let fn walk(
                node: Int,
                depth_of_the_node: Int,
                seen_so_far: Set<Int>,
                edges: Map<Int, List<Int>>,
            ) -> Int {
                1
            }
            while let Some(a) = b # first
                    # second
                    && a {
                1
            }
        "#]],
    );
}

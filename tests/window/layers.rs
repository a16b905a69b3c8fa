use crate::harness::Window;
use crate::support::Sandbox;

#[test]
fn a_project_opens_on_its_first_subagent() {
    assert_eq!(Window::open(&Sandbox::sample("order-desk")).effective(), ["query_order", "read_customer"]);
}

//! What a handler's source shows that it does.

use std::collections::BTreeSet;

use oxc::allocator::Allocator;
use oxc::ast::ast::{
    ArrowFunctionExpression, AssignmentExpression, BindingProperty, CallExpression, Expression, FormalParameters,
    Function, ObjectProperty, ReturnStatement, StaticMemberExpression, ThrowStatement,
};
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::ScopeFlags;
use oxc::span::SourceType;

use super::{parse, with_room_for};

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Some path returns a value.
    pub returns: bool,
    /// The fields of the objects that it visibly returns, other than those set to `false`.
    pub returned: BTreeSet<String>,
    /// The fields of its first argument that it changes in place.
    pub changed: BTreeSet<String>,
    /// The names of all the fields that it reads, of any object.
    pub read: BTreeSet<String>,
    /// It builds or assigns a `block` or `blocked` field that may be true.
    pub blocks: bool,
    pub throws: bool,
    pub is_async: bool,
}

impl Body {
    /// `None` if the text is not a function's source.
    pub fn of(function: &str) -> Option<Self> {
        let read = |text: String| {
            let arena = Allocator::default();
            let mut reader = Reader::default();
            reader.visit_program(&parse(&arena, &text, SourceType::ts()).ok()?.program);
            Some(reader.body)
        };
        // A method's source stands only inside an object.
        with_room_for(function, || read(format!("({function})")).or_else(|| read(format!("({{{function}}})")))).ok()?
    }
}

#[derive(Default)]
struct Reader {
    body: Body,
    argument: Option<String>,
    /// 1 inside the handler itself, more inside the functions that it defines.
    depth: usize,
}

impl Reader {
    fn enter(&mut self, parameters: &FormalParameters<'_>, is_async: bool) {
        self.depth += 1;
        if self.depth == 1 {
            self.body.is_async = is_async;
            let first = parameters.items.first().and_then(|first| first.pattern.get_identifier_name());
            self.argument = first.map(|name| name.to_string());
        }
    }

    fn result(&mut self, value: &Expression<'_>) {
        let value = value.get_inner_expression();
        self.body.returns |= !value.evaluate_to_undefined();
        match value {
            Expression::ObjectExpression(object) => {
                let set =
                    object.properties.iter().filter_map(|entry| entry.as_property()).filter(|it| !is_false(&it.value));
                self.body.returned.extend(set.filter_map(|property| Some(property.key.static_name()?.into_owned())));
            }
            Expression::ConditionalExpression(choice) => {
                self.result(&choice.consequent);
                self.result(&choice.alternate);
            }
            Expression::LogicalExpression(either) => self.result(&either.right),
            _ => {}
        }
    }

    /// Notes a change to `object.field`, if that lies within the handler's argument.
    fn change(&mut self, object: &Expression<'_>, field: Option<&str>) {
        match object.get_inner_expression() {
            Expression::Identifier(name) if self.argument.as_deref() == Some(name.name.as_str()) => {
                self.body.changed.extend(field.map(str::to_owned));
            }
            other => {
                if let Some(member) = other.get_member_expr() {
                    self.change(member.object(), member.static_property_name());
                }
            }
        }
    }
}

fn is_false(value: &Expression<'_>) -> bool {
    matches!(value, Expression::BooleanLiteral(flag) if !flag.value)
}

fn may_block(field: Option<&str>, value: &Expression<'_>) -> bool {
    matches!(field, Some("block" | "blocked")) && !is_false(value)
}

impl<'a> Visit<'a> for Reader {
    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        self.enter(&function.params, function.r#async);
        walk::walk_function(self, function, flags);
        self.depth -= 1;
    }

    fn visit_arrow_function_expression(&mut self, function: &ArrowFunctionExpression<'a>) {
        self.enter(&function.params, function.r#async);
        if let (1, Some(value)) = (self.depth, function.get_expression()) {
            self.result(value);
        }
        walk::walk_arrow_function_expression(self, function);
        self.depth -= 1;
    }

    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        if let (1, Some(value)) = (self.depth, &statement.argument) {
            self.result(value);
        }
        walk::walk_return_statement(self, statement);
    }

    fn visit_throw_statement(&mut self, statement: &ThrowStatement<'a>) {
        self.body.throws = true;
        walk::walk_throw_statement(self, statement);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        if let Some(member) = assignment.left.as_member_expression() {
            self.change(member.object(), member.static_property_name());
            self.body.blocks |= may_block(member.static_property_name(), &assignment.right);
        }
        walk::walk_assignment_expression(self, assignment);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if let Some(member) = call.callee.get_member_expr()
            && matches!(member.static_property_name(), Some("push" | "unshift" | "splice"))
        {
            self.change(member.object(), None);
        }
        walk::walk_call_expression(self, call);
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        self.body.blocks |= may_block(property.key.static_name().as_deref(), &property.value);
        walk::walk_object_property(self, property);
    }

    fn visit_static_member_expression(&mut self, member: &StaticMemberExpression<'a>) {
        self.body.read.insert(member.property.name.to_string());
        walk::walk_static_member_expression(self, member);
    }

    fn visit_binding_property(&mut self, property: &BindingProperty<'a>) {
        self.body.read.extend(property.key.static_name().map(String::from));
        walk::walk_binding_property(self, property);
    }
}

//! Whether one call of a script's handler could leave something behind for the next.
//!
//! The reading errs towards "it could", which only costs a fresh start.

use oxc::ast::ast::{
    ComputedMemberExpression, Expression, Function, IdentifierName, ImportExpression, MemberExpression, Program,
    RegExpFlags, RegExpLiteral, SimpleAssignmentTarget, SpreadElement, StaticMemberExpression, UnaryExpression,
    UnaryOperator,
};
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::{ScopeFlags, ScopeId, Scoping, SemanticBuilder};

/// The globals that hold no state, and read neither the clock nor the machine.
const PLAIN: &str = "Array Boolean Error Infinity JSON Map Math NaN Number Object Promise RangeError Set String \
    TypeError URL console decodeURI decodeURIComponent encodeURI encodeURIComponent exports isFinite isNaN module \
    parseFloat parseInt require structuredClone undefined";
/// The built-in methods that change an object, or make an iterator that could be kept half used.
const CHANGING: &str = "add assign clear compile copyWithin defineProperties defineProperty delete entries fill \
    getOrInsert getOrInsertComputed iterator keys next pop push random reverse set setPrototypeOf setTimeout shift sort \
    splice unshift values";
const LISTING: &str = "entries keys values";
/// The names through which a script gets at what all scripts share.
const GLOBAL: &str = "Function Reflect __proto__ eval getPrototypeOf global globalThis prototype";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Memory {
    None,
    /// In its own variables and objects, or those of the files that it imports.
    #[default]
    Own,
    /// Where any script would find it.
    Global,
}

fn is_among(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|known| known == name)
}

pub(super) fn of(program: &Program<'_>) -> Memory {
    let scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
    let mut reader = Reader { scoping: &scoping, memory: Memory::None };
    reader.visit_program(program);
    for (name, references) in scoping.root_unresolved_references() {
        for reference in references.iter().map(|id| scoping.get_reference(*id)).filter(|it| it.is_value()) {
            reader.note(Memory::Own, !is_among(PLAIN, name));
            reader.note(Memory::Global, reference.is_write() || is_among(GLOBAL, name));
        }
    }
    let function = |scope: ScopeId| scoping.scope_ancestors(scope).find(|it| scoping.scope_flags(*it).is_function());
    for symbol in scoping.symbol_ids() {
        let mut writes = scoping.get_resolved_references(symbol).filter(|reference| reference.is_write());
        reader.note(Memory::Own, writes.any(|it| function(it.scope_id()) != function(scoping.symbol_scope_id(symbol))));
    }
    reader.memory
}

struct Reader<'a> {
    scoping: &'a Scoping,
    memory: Memory,
}

impl Reader<'_> {
    fn note(&mut self, memory: Memory, found: bool) {
        if found {
            self.memory = self.memory.max(memory);
        }
    }

    fn mention(&mut self, name: &str) {
        self.note(Memory::Own, is_among(CHANGING, name));
        self.note(Memory::Global, is_among(GLOBAL, name));
    }

    /// The global at the start of `global.a.b`.
    fn global_in<'e>(&self, expression: &'e Expression<'_>) -> Option<&'e str> {
        match expression.get_inner_expression() {
            Expression::Identifier(it) => (!self.scoping.has_binding(it.reference_id())).then_some(it.name.as_str()),
            inner => self.global_in(inner.as_member_expression()?.object()),
        }
    }

    fn change(&mut self, member: Option<&MemberExpression<'_>>) {
        match member.map(|member| self.global_in(member.object())) {
            Some(Some("module" | "exports")) => {}
            Some(Some(_)) => self.note(Memory::Global, true),
            _ => self.note(Memory::Own, true),
        }
    }
}

impl<'a> Visit<'a> for Reader<'_> {
    fn visit_identifier_name(&mut self, it: &IdentifierName<'a>) {
        self.mention(&it.name);
    }

    fn visit_computed_member_expression(&mut self, it: &ComputedMemberExpression<'a>) {
        it.static_property_name().into_iter().for_each(|name| self.mention(&name));
        walk::walk_computed_member_expression(self, it);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        if !(self.global_in(&it.object) == Some("Object") && is_among(LISTING, &it.property.name)) {
            walk::walk_static_member_expression(self, it);
        }
    }

    /// `...map.values()` uses its iterator up.
    fn visit_spread_element(&mut self, it: &SpreadElement<'a>) {
        if let Expression::CallExpression(call) = &it.argument
            && let Expression::StaticMemberExpression(member) = &call.callee
            && is_among(LISTING, &member.property.name)
            && call.arguments.is_empty()
        {
            return self.visit_expression(&member.object);
        }
        walk::walk_spread_element(self, it);
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        if !matches!(it, SimpleAssignmentTarget::AssignmentTargetIdentifier(_)) {
            self.change(it.as_member_expression());
        }
        walk::walk_simple_assignment_target(self, it);
    }

    fn visit_unary_expression(&mut self, it: &UnaryExpression<'a>) {
        if it.operator == UnaryOperator::Delete {
            self.change(it.argument.get_inner_expression().as_member_expression());
        }
        walk::walk_unary_expression(self, it);
    }

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        self.note(Memory::Own, it.generator);
        walk::walk_function(self, it, flags);
    }

    fn visit_reg_exp_literal(&mut self, it: &RegExpLiteral<'a>) {
        self.note(Memory::Own, it.regex.flags.intersects(RegExpFlags::G | RegExpFlags::Y));
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        self.note(Memory::Own, true);
        walk::walk_import_expression(self, it);
    }
}

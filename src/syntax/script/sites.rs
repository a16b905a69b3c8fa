//! The calls that register a hook: `api.on(event, handler, options)`.

use std::ops::Range;

use oxc::ast::ast::{
    Argument, CallExpression, ExportDefaultDeclaration, ExportDefaultDeclarationKind, Expression, FormalParameters,
    Function, ObjectExpression, ObjectProperty, ObjectPropertyKind, Program, UnaryOperator, VariableDeclarator,
};
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::ScopeFlags;
use oxc::span::{GetSpan, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::range;

/// Longer constants are not followed: lists of earlier lists could double at every line.
const MAX_CONSTANT: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Method {
    On,
    /// OpenClaw's way to subscribe to an internal event.
    RegisterHook,
}

#[derive(Clone, Debug)]
pub struct Site {
    /// From the start of the call to the end of its first argument.
    pub range: Range<usize>,
    pub method: Method,
    /// The call is made on what looks like the hook API, not on some other emitter of events.
    pub on_api: bool,
    /// `None` if it is computed.
    pub event: Option<String>,
    pub name: Option<String>,
    /// The handler's source, if this file holds it.
    pub handler: Option<String>,
    /// The options that are written as plain values.
    pub options: Map<String, Value>,
    pub(super) layout: Layout,
}

/// Where the parts of a call stand, for edits.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub method: Range<usize>,
    pub event: Range<usize>,
    pub options: Options,
}

#[derive(Clone, Debug)]
pub(super) enum Options {
    Absent {
        handler_end: usize,
    },
    Object {
        range: Range<usize>,
        properties: Vec<Property>,
    },
    Computed(Range<usize>),
    /// The arguments are spread from a list.
    Hidden,
}

#[derive(Clone, Debug)]
pub(super) struct Property {
    /// `None` for a spread or a computed key, which could set anything.
    pub name: Option<String>,
    pub range: Range<usize>,
    pub value: Range<usize>,
}

#[derive(Default)]
pub(super) struct Found {
    pub required: Vec<String>,
    pub sites: Vec<Site>,
    pub registers_more: bool,
}

pub(super) fn find(program: &Program<'_>) -> Found {
    let mut names = Names::default();
    names.visit_program(program);
    let mut calls = Calls { text: program.source_text, names, found: Found::default() };
    calls.visit_program(program);
    calls.found
}

/// What the file's names stand for, scopes aside.
#[derive(Default)]
struct Names {
    functions: FxHashMap<String, Span>,
    values: FxHashMap<String, Value>,
    /// The first parameters of the functions that the runtime hands its API to.
    apis: FxHashSet<String>,
}

impl Names {
    fn value(&self, expression: &Expression<'_>) -> Option<Value> {
        Some(match expression.get_inner_expression() {
            Expression::StringLiteral(text) => text.value.as_str().into(),
            Expression::TemplateLiteral(text) => text.single_quasi()?.as_str().into(),
            Expression::BooleanLiteral(flag) => flag.value.into(),
            Expression::NumericLiteral(number) => number.value.into(),
            Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::UnaryNegation => {
                (-self.value(&unary.argument)?.as_f64()?).into()
            }
            Expression::ArrayExpression(list) => {
                list.elements.iter().map(|item| self.value(item.as_expression()?)).collect::<Option<_>>()?
            }
            Expression::ObjectExpression(object) => {
                let known = |property: &ObjectPropertyKind<'_>| {
                    let property = property.as_property()?;
                    Some((property.key.static_name()?.into_owned(), self.value(&property.value)?))
                };
                Value::Object(object.properties.iter().filter_map(known).collect())
            }
            Expression::Identifier(name) => self.values.get(name.name.as_str())?.clone(),
            _ => return None,
        })
    }

    fn takes_api(&mut self, parameters: &FormalParameters<'_>) {
        let first = parameters.items.first().and_then(|first| first.pattern.get_identifier_name());
        self.apis.extend(first.map(|name| name.to_string()));
    }

    fn may_take_api(&mut self, function: &Expression<'_>) {
        match function.get_inner_expression() {
            Expression::FunctionExpression(function) => self.takes_api(&function.params),
            Expression::ArrowFunctionExpression(function) => self.takes_api(&function.params),
            _ => {}
        }
    }
}

impl<'a> Visit<'a> for Names {
    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        if let Some(name) = function.name() {
            self.functions.insert(name.to_string(), function.span);
            if name == "register" {
                self.takes_api(&function.params);
            }
        }
        walk::walk_function(self, function, flags);
    }

    fn visit_variable_declarator(&mut self, variable: &VariableDeclarator<'a>) {
        if let (Some(name), Some(value)) = (variable.id.get_identifier_name(), &variable.init) {
            if value.get_inner_expression().is_function() {
                self.functions.insert(name.to_string(), value.get_inner_expression().span());
            } else if let Some(value) = self.value(value).filter(|value| value.to_string().len() < MAX_CONSTANT) {
                self.values.insert(name.to_string(), value);
            }
            if name == "register" {
                self.may_take_api(value);
            }
        }
        walk::walk_variable_declarator(self, variable);
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        if property.key.is_specific_static_name("register") {
            self.may_take_api(&property.value);
        }
        walk::walk_object_property(self, property);
    }

    fn visit_export_default_declaration(&mut self, export: &ExportDefaultDeclaration<'a>) {
        if let ExportDefaultDeclarationKind::FunctionDeclaration(function) = &export.declaration {
            self.takes_api(&function.params);
        } else if let Some(value) = export.declaration.as_expression() {
            self.may_take_api(value);
        }
        walk::walk_export_default_declaration(self, export);
    }
}

struct Calls<'t> {
    text: &'t str,
    names: Names,
    found: Found,
}

impl Calls<'_> {
    fn site(&mut self, call: &CallExpression<'_>) -> Option<Site> {
        let callee = call.callee.get_inner_expression();
        let (receiver, (method_span, method)) = match (callee, callee.get_member_expr()) {
            (Expression::Identifier(name), _) => ("", (name.span, name.name.as_str())),
            (_, member) => {
                let receiver = member?.object().get_inner_expression().span().source_text(self.text);
                (receiver, member?.static_property_info()?)
            }
        };
        let on_api = self.names.apis.contains(receiver) || receiver.to_lowercase().ends_with("api");
        let method = match method {
            "on" => Method::On,
            "registerHook" => Method::RegisterHook,
            other => {
                self.found.registers_more |= on_api && other.starts_with("register");
                return None;
            }
        };
        let argument = |index: usize| call.arguments.get(index).and_then(Argument::as_expression);
        let event = argument(0)?;
        let (name, handler) = argument(1).map(|handler| self.handler(handler)).unwrap_or_default();
        let options = match (argument(1), argument(2)) {
            _ if call.arguments.iter().any(Argument::is_spread) => Options::Hidden,
            (None, _) => return None,
            (Some(handler), None) => Options::Absent { handler_end: range(handler.span()).end },
            (_, Some(options)) => match options.get_inner_expression() {
                Expression::ObjectExpression(object) => layout_of(object),
                _ => Options::Computed(range(options.span())),
            },
        };
        Some(Site {
            range: range(call.span).start..range(event.span()).end,
            method,
            on_api,
            event: self.names.value(event).and_then(|event| event.as_str().map(str::to_owned)),
            name,
            handler: handler.map(|span| span.source_text(self.text).to_owned()),
            options: argument(2)
                .and_then(|options| self.names.value(options)?.as_object().cloned())
                .unwrap_or_default(),
            layout: Layout { method: range(method_span), event: range(event.span()), options },
        })
    }

    fn handler(&self, handler: &Expression<'_>) -> (Option<String>, Option<Span>) {
        match handler.get_inner_expression() {
            Expression::Identifier(name) => {
                (Some(name.name.to_string()), self.names.functions.get(name.name.as_str()).copied())
            }
            Expression::FunctionExpression(function) => {
                (function.name().map(|name| name.to_string()), Some(function.span))
            }
            Expression::ArrowFunctionExpression(function) => (None, Some(function.span)),
            _ => (None, None),
        }
    }
}

fn layout_of(object: &ObjectExpression<'_>) -> Options {
    let properties = object.properties.iter().map(|entry| {
        let property = entry.as_property();
        Property {
            name: property.and_then(|property| Some(property.key.static_name()?.into_owned())),
            range: range(entry.span()),
            value: range(property.map_or(entry.span(), |property| property.value.span())),
        }
    });
    Options::Object { range: range(object.span), properties: properties.collect() }
}

impl<'a> Visit<'a> for Calls<'_> {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.found.required.extend(call.common_js_require().map(|name| name.value.to_string()));
        let site = self.site(call);
        self.found.sites.extend(site);
        walk::walk_call_expression(self, call);
    }
}

#include "kernel/return_types.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty's header declares its own */
#include <libiberty/demangle.h>
#include <stdbool.h>

typedef struct demangle_component node;

static bool points_to(const node *from, const node *to) {
    switch (from->type) {
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_EXTENDED_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
        return false;
    case DEMANGLE_COMPONENT_CTOR:
        return from->u.s_ctor.name == to;
    case DEMANGLE_COMPONENT_DTOR:
        return from->u.s_dtor.name == to;
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
        return from->u.s_extended_operator.name == to;
    case DEMANGLE_COMPONENT_FIXED_TYPE:
        return from->u.s_fixed.length == to;
    case DEMANGLE_COMPONENT_LAMBDA:
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
        return from->u.s_unary_num.sub == to;
    default:
        return from->u.s_binary.left == to || from->u.s_binary.right == to;
    }
}

static bool is_used(const node *part, const node *after, const node *last) {
    for (const node *user = last; user > after; user--)
        if (points_to(user, part))
            return true;
    return false;
}

/* The template that a function's name is, or NULL. Only those have their return types mangled. */
static const node *template_of(const node *name) {
    while (name->type == DEMANGLE_COMPONENT_CONST_THIS || name->type == DEMANGLE_COMPONENT_VOLATILE_THIS)
        name = name->u.s_binary.left;
    return name->type == DEMANGLE_COMPONENT_TEMPLATE ? name : NULL;
}

/* Nodes are made in the order of the text: the name, the return type, the first parameter, and then the head
 * of their list. So the type is the last one in between that nothing there uses. One that was a back
 * reference has no node of its own, and stays lost. */
static node *find_dropped(const node *name, node *parameters) {
    node *part = parameters - (parameters->u.s_binary.left ? 1 : 2); /* a lone "void" is dropped too */
    while (part > name && is_used(part, name, parameters))
        part--;
    return part > name ? part : NULL;
}

void gfxd_restore_return_types(const node *nodes, const node *root) {
    for (const node *n = nodes; n <= root; n++) {
        node *type = n->type == DEMANGLE_COMPONENT_TYPED_NAME ? n->u.s_binary.right : NULL;
        const node *name = type ? template_of(n->u.s_binary.left) : NULL;
        if (name && type->type == DEMANGLE_COMPONENT_FUNCTION_TYPE && !type->u.s_binary.left &&
            type->u.s_binary.right)
            type->u.s_binary.left = find_dropped(name, type->u.s_binary.right);
    }
}

#include "frontend/clang/tree_builder.h"

#include "frontend/clang/clang_types.h"
#include "frontend/syntax/access.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/Lexer.h>
#include <set>

namespace clyde::frontend {
namespace {

using clang::SourceLocation;
using clang::Stmt;
using llvm::dyn_cast;
using llvm::isa;
using Kind = Node::Kind;

class TreeBuilder {
public:
    TreeBuilder(clang::ASTContext& context, Program& program)
        : context_(context), sources_(context.getSourceManager()), program_(program),
          types_(context, program)
    {
    }

    void build()
    {
        std::vector<const clang::FunctionDecl*> definitions;
        for (const clang::Decl* declaration : context_.getTranslationUnitDecl()->decls()) {
            if (!sources_.isInMainFile(declaration->getLocation()))
                continue;
            const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
            if (function != nullptr && function->doesThisDeclarationHaveABody())
                definitions.push_back(function);
            if (const auto* variable = dyn_cast<clang::VarDecl>(declaration))
                variableFor(*variable);
        }
        for (const clang::FunctionDecl* definition : definitions)
            functions_[definition] = &declareFunction(*definition);
        for (const clang::FunctionDecl* definition : definitions) {
            function_ = functions_[definition];
            for (const clang::ParmVarDecl* parameter : definition->parameters())
                function_->parameters.push_back(&variableFor(*parameter));
            function_->body = definition->getBody() != nullptr ? &convert(*definition->getBody())
                                                               : &add(Kind::Block, 0, 0);
        }
        for (const Node& node : program_.nodes)
            if (node.kind == Kind::Variable)
                noteUse(node);
        for (const Node& node : program_.nodes)
            if (letsAddressOut(node))
                noteAddressOf(node.child(0));
    }

private:
    Offset beginOf(SourceLocation location) const
    {
        return sources_.getFileOffset(sources_.getFileLoc(location));
    }

    Offset endOf(SourceLocation location) const
    {
        while (location.isMacroID())
            location = sources_.isMacroArgExpansion(location)
                           ? sources_.getImmediateSpellingLoc(location)
                           : sources_.getImmediateExpansionRange(location).getEnd();
        return sources_.getFileOffset(location) +
               clang::Lexer::MeasureTokenLength(location, sources_, context_.getLangOpts());
    }

    /// The only macros left are OpenCL's own, such as `as_float`; their text is not ours to edit.
    bool isInsideVendorMacro(const clang::Expr& expression) const
    {
        const auto isVendors = [&](SourceLocation location) {
            return location.isMacroID() &&
                   !sources_.isWrittenInMainFile(sources_.getSpellingLoc(location));
        };
        return isVendors(expression.getBeginLoc()) && isVendors(expression.getEndLoc()) &&
               isVendors(expression.getExprLoc());
    }

    Function& declareFunction(const clang::FunctionDecl& definition)
    {
        Function& function = program_.functions.emplace_back();
        function.name = definition.getNameAsString();
        function.index = static_cast<unsigned>(program_.functions.size() - 1);
        function.nameOffset = beginOf(definition.getLocation());
        function.returnType = types_.of(definition.getReturnType());
        for (const clang::FunctionDecl* declaration : definition.redecls())
            if (const clang::FunctionTypeLoc written = declaration->getFunctionTypeLoc();
                written && sources_.isInMainFile(written.getLParenLoc()))
                function.declarations.push_back(
                    {beginOf(written.getLParenLoc()) + 1, beginOf(written.getRParenLoc())});
        function.isAlwaysInlined = definition.hasAttr<clang::AlwaysInlineAttr>();
        if (!definition.hasAttr<clang::OpenCLKernelAttr>())
            return function;

        Signature& signature = function.kernel.emplace(Signature{.name = function.name});
        for (const clang::ParmVarDecl* parameter : definition.parameters()) {
            signature.parameters.push_back(types_.parameterFor(*parameter));
            function.parameterOffsets.push_back(beginOf(parameter->getLocation()));
        }
        function.choosesVectorWidth = definition.hasAttr<clang::VecTypeHintAttr>() ||
                                      definition.hasAttr<clang::OpenCLIntelReqdSubGroupSizeAttr>();
        if (const auto* required = definition.getAttr<clang::ReqdWorkGroupSizeAttr>())
            signature.requiredLocal = {required->getXDim(), required->getYDim(),
                                       required->getZDim()};
        return function;
    }

    Variable& variableFor(const clang::VarDecl& declaration)
    {
        if (const auto copy = captured_.find({function_, &declaration}); copy != captured_.end())
            return *copy->second;
        Variable*& variable = variables_[declaration.getCanonicalDecl()];
        if (variable != nullptr)
            return *variable;
        variable = &program_.variables.emplace_back();
        variable->name = declaration.getName();
        variable->type = types_.of(declaration.getType());
        variable->isParameter = isa<clang::ParmVarDecl>(declaration);
        variable->function = function_;
        if (function_ != nullptr)
            variable->index = function_->variableCount++;
        const ExpressionType& type = *variable->type;
        variable->isNamedOnly =
            function_ != nullptr && !declaration.isStaticLocal() && type.space == Space::Private;
        variable->isRegister = variable->isNamedOnly && !type.isVolatile &&
                               type.kind != ExpressionType::Kind::Array &&
                               type.kind != ExpressionType::Kind::Struct;

        const clang::Expr* initialiser = declaration.getInit();
        if (initialiser != nullptr && type.kind == ExpressionType::Kind::Sampler)
            variable->constant = integerOf(*initialiser->IgnoreImpCasts());
        if (initialiser != nullptr && isStatic(declaration))
            noteStaticPointers(*initialiser);
        return *variable;
    }

    static bool isStatic(const clang::VarDecl& declaration)
    {
        return !declaration.hasLocalStorage() || declaration.getType()->isSamplerT();
    }

    void noteStaticPointers(const Stmt& statement)
    {
        const auto* expression = dyn_cast<clang::Expr>(&statement);
        if (expression != nullptr && expression->getType()->isPointerType())
            program_.staticPointerSpaces.insert(types_.of(expression->getType())->element->space);
        for (const Stmt* child : statement.children())
            if (child != nullptr)
                noteStaticPointers(*child);
    }

    static void noteUse(const Node& use)
    {
        auto& variable = const_cast<Variable&>(*use.variable); // NOLINT(*-const-cast): we own it
        const Node* operand = &use;
        while (operand->parent->kind == Kind::Paren || operand->parent->is(Kind::Lanes, ".") ||
               (operand->parent->kind == Kind::Subscript && variable.type->lanes > 1))
            operand = operand->parent;
        const bool isWritten = operand->parent->isWrite() && &operand->parent->child(0) == operand;
        const bool isRead = operand->parent->kind == Kind::Load ||
                            variable.type->kind == ExpressionType::Kind::Sampler;
        variable.isModified = variable.isModified || !isRead;
        variable.isRegister = variable.isRegister && (isRead || isWritten);
        variable.isNamedOnly = variable.isNamedOnly && operand->parent->kind != Kind::Unfollowed;
    }

    static void noteAddressOf(const Node& lvalue)
    {
        if (const Variable* variable = variableAround(pathTo(lvalue)))
            const_cast<Variable*>(variable)->isNamedOnly = false; // NOLINT(*-const-cast): we own it
    }

    std::optional<Integer> integerOf(const clang::Expr& expression) const
    {
        clang::Expr::EvalResult result;
        if (expression.isValueDependent() || !expression.getType()->isIntegerType() ||
            !expression.EvaluateAsInt(result, context_))
            return std::nullopt;
        const llvm::APSInt& value = result.Val.getInt();
        return value.isSigned() ? Integer{value.getSExtValue()} : Integer{value.getZExtValue()};
    }

    Node& add(Kind kind, Offset begin, Offset end)
    {
        const auto id = static_cast<unsigned>(program_.nodes.size());
        return program_.nodes.emplace_back(Node{kind, id, begin, end, begin});
    }

    Node& add(Kind kind, const Stmt& statement)
    {
        if (statement.getSourceRange().isInvalid())
            return add(kind, 0, 0);
        return add(kind, beginOf(statement.getBeginLoc()), endOf(statement.getEndLoc()));
    }

    static void adopt(Node& parent, Node& child)
    {
        child.parent = &parent;
        parent.children.push_back(&child);
        if (child.begin < parent.begin && parent.begin < child.end)
            parent.begin = child.begin;
        parent.end = std::max(parent.end, child.end);
    }

    Node& withChildren(Node& node, std::initializer_list<const Stmt*> children)
    {
        for (const Stmt* child : children)
            if (child != nullptr)
                adopt(node, convert(*child));
        return node;
    }

    /// Adopts the outermost expressions below `statement` that have text of their own.
    void adoptWritten(Node& node, const Stmt& statement, std::uint64_t start = 0)
    {
        const std::vector<std::uint64_t> offsets = offsetsOfItems(statement);
        std::size_t index = 0;
        for (const Stmt* child : statement.children()) {
            const std::uint64_t offset = start + (index < offsets.size() ? offsets[index++] : 0);
            if (child == nullptr || isa<clang::ImplicitValueInitExpr, clang::NoInitExpr>(child))
                continue;
            const auto* expression = dyn_cast<clang::Expr>(child);
            const auto* list = dyn_cast<clang::InitListExpr>(child);
            const bool isUnwritten =
                (list != nullptr && (list->getSyntacticForm() == nullptr || !list->isExplicit())) ||
                (expression != nullptr && node.kind == Kind::OtherExpression &&
                 isInsideVendorMacro(*expression));
            // `[0 ... 9] = x` holds its one expression ten times.
            if (isUnwritten) {
                adoptWritten(node, *child, offset);
            } else if (child->getSourceRange().isValid() && adopted_.insert(child).second) {
                Node& item = convertValue(*child);
                item.offsetInList = offset;
                adopt(node, item);
            }
        }
    }

    /// Empty for anything but a list of initialisers.
    std::vector<std::uint64_t> offsetsOfItems(const Stmt& statement)
    {
        std::vector<std::uint64_t> offsets;
        const auto* list = dyn_cast<clang::InitListExpr>(&statement);
        if (list == nullptr || list->getType()->isVoidType())
            return offsets;
        if (const clang::RecordDecl* record = list->getType()->getAsRecordDecl()) {
            for (const clang::FieldDecl* field : record->fields())
                offsets.push_back(record->isInvalidDecl() ? 0 : context_.getFieldOffset(field) / 8);
            return offsets;
        }
        const ExpressionType& type = *types_.of(list->getType());
        std::uint64_t offset = 0;
        for (const clang::Expr* item : list->inits()) {
            offsets.push_back(offset);
            if (type.kind == ExpressionType::Kind::Array)
                offset += type.element->size;
            else if (item != nullptr)
                offset +=
                    std::uint64_t{infoOf(type.scalar).size} * types_.of(item->getType())->lanes;
        }
        return offsets;
    }

    /// Clang shows no conversion where `as_float(a[i])` and its like read their operand.
    Node& convertValue(const Stmt& statement)
    {
        Node& node = convert(statement);
        const auto* expression = dyn_cast<clang::Expr>(&statement);
        if (expression == nullptr || !expression->isGLValue() ||
            node.type->kind == ExpressionType::Kind::Array)
            return node;
        Node& load = loadOf(node);
        load.type = types_.of(expression->getType().getUnqualifiedType());
        return load;
    }

    Node& loadOf(Node& lvalue)
    {
        Node& load = add(Kind::Load, lvalue.begin, lvalue.end);
        adopt(load, lvalue);
        return load;
    }

    Node& convert(const Stmt& statement)
    {
        const auto* expression = dyn_cast<clang::Expr>(&statement);
        if (expression == nullptr)
            return convertStatement(statement);

        const bool isConversion = isa<clang::ImplicitCastExpr>(expression);
        Node* node = nullptr;
        if (!isConversion && isInsideVendorMacro(*expression)) {
            node = &add(Kind::OtherExpression, statement);
            adoptWritten(*node, statement);
        } else {
            node = &convertExpression(*expression);
        }
        // On a device with no doubles, `0.5` is a float.
        if (isa<clang::FloatingLiteral>(expression) && expression->getType() == context_.DoubleTy &&
            !context_.getTargetInfo().getSupportedOpenCLOpts().lookup("cl_khr_fp64"))
            node->type = types_.of(context_.FloatTy);
        if (node->type == nullptr)
            node->type = types_.of(expression->getType());
        foldConstant(*node, *expression);
        return *node;
    }

    /// Only where all operands are constant already, which keeps the work linear.
    void foldConstant(Node& node, const clang::Expr& expression) const
    {
        const bool readsConstant = node.kind == Kind::Load && variableOf(node) != nullptr &&
                                   !variableOf(node)->isParameter;
        const bool isNumber = node.type->kind == ExpressionType::Kind::Number;
        if (!isNumber || expression.isGLValue() || expression.isValueDependent() ||
            node.kind == Kind::Call)
            return;
        if (readsConstant) {
            // Its value is known, and it is still a variable to show.
            node.integer = integerOf(expression);
            return;
        }
        if (!llvm::all_of(node.children, [](const Node* child) { return child->isConstant; }))
            return;
        node.integer = integerOf(expression);
        node.isConstant = node.integer || !node.type->isScalarInteger();
        if (node.is(Kind::Binary, "/") || node.is(Kind::Binary, "%"))
            node.isConstant = node.isConstant && (node.integer || node.type->isReal());
    }

    Node& convertExpression(const clang::Expr& expression)
    {
        if (const auto* cast = dyn_cast<clang::CastExpr>(&expression))
            return convertCast(*cast);
        if (const auto* unary = dyn_cast<clang::UnaryOperator>(&expression))
            return convertUnary(*unary);
        if (const auto* call = dyn_cast<clang::CallExpr>(&expression))
            return convertCall(*call);
        if (const auto* member = dyn_cast<clang::MemberExpr>(&expression))
            return convertMember(*member);
        if (const auto* lanes = dyn_cast<clang::ExtVectorElementExpr>(&expression))
            return convertLanes(*lanes);

        Node& node = add(Kind::OtherExpression, expression);
        if (const auto* binary = dyn_cast<clang::BinaryOperator>(&expression)) {
            node.kind = binary->isAssignmentOp() ? Kind::Assign : Kind::Binary;
            node.op = binary->getOpcodeStr();
            node.focus = beginOf(binary->getOperatorLoc());
            withChildren(node, {binary->getLHS(), binary->getRHS()});
        } else if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&expression)) {
            if (const auto* variable = dyn_cast<clang::VarDecl>(reference->getDecl())) {
                node.kind = Kind::Variable;
                node.variable = &variableFor(*variable);
            }
        } else if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(&expression)) {
            node.kind = Kind::Subscript;
            withChildren(node, {subscript->getBase(), subscript->getIdx()});
        } else if (const auto* generic = dyn_cast<clang::GenericSelectionExpr>(&expression)) {
            node.kind = Kind::Paren;
            withChildren(node, {generic->getResultExpr()});
        } else if (const auto* choice = dyn_cast<clang::ChooseExpr>(&expression)) {
            node.kind = Kind::Paren;
            withChildren(node, {choice->getChosenSubExpr()});
        } else if (const auto* inner = dyn_cast<clang::ParenExpr>(&expression)) {
            node.kind = Kind::Paren;
            withChildren(node, {inner->getSubExpr()});
        } else if (const auto* shortChoice =
                       dyn_cast<clang::BinaryConditionalOperator>(&expression)) {
            node.op = "?:";
            withChildren(node, {shortChoice->getCommon(), shortChoice->getFalseExpr()});
        } else if (isa<clang::BlockExpr>(expression)) {
            node.kind = Kind::Unfollowed;
            node.name = "a block";
        } else if (isa<clang::AtomicExpr>(expression)) {
            node.kind = Kind::Unfollowed;
            node.name = "an atomic built-in of the compiler's own";
            adoptWritten(node, expression);
        } else if (!isa<clang::UnaryExprOrTypeTraitExpr, clang::PredefinedExpr,
                        clang::OffsetOfExpr>(expression)) {
            node.kind = simpleKindOf(expression);
            adoptWritten(node, expression);
        }
        return node;
    }

    static Kind simpleKindOf(const clang::Expr& expression)
    {
        if (isa<clang::ConditionalOperator>(expression))
            return Kind::Conditional;
        if (isa<clang::InitListExpr>(expression))
            return Kind::InitList;
        return isa<clang::StringLiteral>(expression) ? Kind::String : Kind::OtherExpression;
    }

    Node& convertCast(const clang::CastExpr& cast)
    {
        Node& node = add(Kind::Cast, cast);
        adopt(node, cast.getCastKind() == clang::CK_LValueToRValueBitCast
                        ? convertValue(*cast.getSubExpr())
                        : convert(*cast.getSubExpr()));
        if (cast.getCastKind() == clang::CK_LValueToRValue)
            node.kind = Kind::Load;
        else if (cast.getCastKind() == clang::CK_ArrayToPointerDecay)
            node.kind = Kind::Decay;
        else if (const auto* written = dyn_cast<clang::CStyleCastExpr>(&cast))
            finishWrittenCast(node, *written);

        const clang::QualType to = cast.getType();
        const clang::QualType from = cast.getSubExpr()->getType();
        if (node.kind != Kind::Cast || !to->isPointerType() ||
            cast.getCastKind() == clang::CK_NullToPointer)
            return node;
        const ExpressionType& source = *types_.of(from);
        const std::uint64_t had = source.isPointer() ? source.element->alignment : 1;
        program_.mayMisalign = program_.mayMisalign || types_.of(to)->element->alignment > had;
        program_.dropsConst =
            program_.dropsConst ||
            (!to->getPointeeType().isConstant(context_) &&
             (!source.isPointer() || from->getPointeeType().isConstant(context_)));
        return node;
    }

    /// Clang's range for the splat `(float4)(x)` stops before its last parenthesis.
    void finishWrittenCast(Node& node, const clang::CStyleCastExpr& cast) const
    {
        node.op = "(cast)";
        const Offset afterType = beginOf(cast.getRParenLoc()) + 1;
        if (afterType < node.child(0).begin && program_.text.at(afterType) == '(')
            node.end = static_cast<Offset>(program_.text.find(')', node.child(0).end) + 1);
    }

    Node& convertUnary(const clang::UnaryOperator& unary)
    {
        Node& node = withChildren(add(Kind::Unary, unary), {unary.getSubExpr()});
        node.op = clang::UnaryOperator::getOpcodeStr(unary.getOpcode());
        if (unary.isIncrementDecrementOp()) {
            node.kind = Kind::Increment;
            node.op = unary.isPrefix() ? node.op + "x" : "x" + node.op;
        } else if (unary.getOpcode() == clang::UO_AddrOf) {
            node.kind = Kind::AddressOf;
        } else if (unary.getOpcode() == clang::UO_Deref) {
            node.kind = Kind::Dereference;
        } else if (unary.getOpcode() == clang::UO_Extension) {
            node.kind = Kind::Paren;
        }
        return node;
    }

    Node& convertCall(const clang::CallExpr& call)
    {
        Node& node = add(Kind::Call, call);
        const auto* named = dyn_cast<clang::DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
        if (const auto block = blocks_.find(named != nullptr ? named->getDecl() : nullptr);
            block != blocks_.end()) {
            node.callee = block->second;
            node.name = node.callee->name;
            function_->calls.push_back(&node);
        } else if (call.getCallee()->getType()->isBlockPointerType()) {
            node.kind = Kind::Unfollowed;
            node.name = "a block";
        } else if (const clang::FunctionDecl* callee = call.getDirectCallee()) {
            node.name = callee->getNameAsString();
            // Clang loses the name's place when it fits `__builtin_memcpy` to an address space.
            if (call.getCallee()->getBeginLoc().isInvalid())
                node.begin = node.focus = static_cast<Offset>(
                    std::min<std::size_t>(node.begin, program_.text.rfind(node.name, node.begin)));
            if (const auto found = functions_.find(callee->getDefinition());
                found != functions_.end()) {
                node.callee = found->second;
                function_->calls.push_back(&node);
            }
        }
        if (node.isBuiltinCall())
            node.builtin = builtinNamed(node.name);
        for (const clang::Expr* argument : call.arguments())
            adopt(node, convertValue(*argument));
        return node;
    }

    Node& convertMember(const clang::MemberExpr& member)
    {
        // A field of an anonymous struct is written as if it were one of the struct around it.
        std::uint64_t offset = 0;
        const clang::MemberExpr* outer = &member;
        for (;;) {
            const auto* field = dyn_cast<clang::FieldDecl>(outer->getMemberDecl());
            if (field != nullptr && !field->getParent()->isInvalidDecl())
                offset += context_.getFieldOffset(field) / 8;
            const auto* base = dyn_cast<clang::MemberExpr>(outer->getBase());
            if (base == nullptr || !base->getMemberDecl()->getName().empty())
                break;
            outer = base;
        }
        Node& node = withChildren(add(Kind::Member, member), {outer->getBase()});
        node.op = outer->isArrow() ? "->" : ".";
        node.name = member.getMemberDecl()->getName();
        node.fieldOffset = offset;

        const ExpressionType& type = *types_.of(member.getType());
        const auto* field = dyn_cast<clang::FieldDecl>(member.getMemberDecl());
        if (type.length == 1 && field != nullptr &&
            field->getFieldIndex() + 1 ==
                std::distance(field->getParent()->field_begin(), field->getParent()->field_end()))
            node.type = types_.asFlexible(type);
        return node;
    }

    Node& convertLanes(const clang::ExtVectorElementExpr& lanes)
    {
        Node& node = withChildren(add(Kind::Lanes, lanes), {lanes.getBase()});
        node.op = lanes.isArrow() ? "->" : ".";
        node.type = types_.of(lanes.getType());
        llvm::SmallVector<std::uint32_t, 16> chosen;
        lanes.getEncodedElementAccess(chosen);
        node.lanes.assign(chosen.begin(), chosen.end());
        if (lanes.isGLValue() || !(lanes.isArrow() || lanes.getBase()->isGLValue()))
            return node;
        // `v.xx` cannot be assigned to, so Clang reads `v` with no conversion to show for it.
        return loadOf(node);
    }

    /// OpenCL fixes a block variable at its declaration, so one that is only called is a function.
    static const clang::BlockExpr* calledBlockOf(const clang::VarDecl& variable)
    {
        const auto* literal =
            variable.hasInit()
                ? dyn_cast<clang::BlockExpr>(variable.getInit()->IgnoreParenImpCasts())
                : nullptr;
        const Stmt* scope =
            literal != nullptr
                ? clang::Decl::castFromDeclContext(variable.getDeclContext())->getBody()
                : nullptr;
        return scope != nullptr && isOnlyCalledIn(*scope, variable) ? literal : nullptr;
    }

    static bool isOnlyCalledIn(const Stmt& statement, const clang::VarDecl& variable)
    {
        if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&statement))
            return reference->getDecl() != &variable;
        const auto* call = dyn_cast<clang::CallExpr>(&statement);
        return llvm::all_of(statement.children(), [&](const Stmt* child) {
            return child == nullptr || (call != nullptr && child == call->getCallee()) ||
                   isOnlyCalledIn(*child, variable);
        });
    }

    Node& convertBlock(const clang::VarDecl& variable, const clang::BlockExpr& literal)
    {
        Function& block = program_.functions.emplace_back(
            Function{.name = variable.getName().str(),
                     .index = static_cast<unsigned>(program_.functions.size()),
                     .nameOffset = beginOf(variable.getLocation()),
                     .returnType = types_.of(literal.getFunctionType()->getReturnType()),
                     .enclosing = function_});
        std::vector<std::pair<const clang::VarDecl*, const Variable*>> originals;
        for (const clang::BlockDecl::Capture& capture : literal.getBlockDecl()->captures())
            originals.emplace_back(capture.getVariable(), &variableFor(*capture.getVariable()));
        Function* outer = std::exchange(function_, &block);
        for (const clang::ParmVarDecl* parameter : literal.getBlockDecl()->parameters())
            block.parameters.push_back(&variableFor(*parameter));
        for (const auto& [declaration, original] : originals)
            block.captures.push_back(
                captured_[{&block, declaration}] =
                    &program_.variables.emplace_back(Variable{.name = original->name,
                                                              .type = original->type,
                                                              .function = &block,
                                                              .index = block.variableCount++,
                                                              .original = original}));
        block.body = &convert(*literal.getBody());
        function_ = outer;
        Node& node = add(Kind::OtherExpression, literal);
        node.type = types_.of(literal.getType());
        node.block = blocks_[&variable] = &block;
        return node;
    }

    Node& convertDeclaration(const clang::DeclStmt& statement)
    {
        Node& node = add(Kind::Declaration, statement);
        for (const clang::Decl* declaration : statement.decls()) {
            const auto* declared = dyn_cast<clang::VarDecl>(declaration);
            if (declared == nullptr)
                continue;
            Variable& variable = variableFor(*declared);
            Node& declarator = add(Kind::Declarator, beginOf(declared->getLocation()),
                                   endOf(declared->getLocation()));
            declarator.variable = &variable;
            variable.declarator = &declarator;
            if (const clang::BlockExpr* literal = calledBlockOf(*declared))
                adopt(declarator, convertBlock(*declared, *literal));
            else
                withChildren(declarator, {isStatic(*declared) ? nullptr : declared->getInit()});
            adopt(node, declarator);
        }
        return node;
    }

    Node& convertFor(const clang::ForStmt& loop)
    {
        Node& node = add(Kind::For, loop);
        const std::initializer_list<const Stmt*> parts{loop.getInit(), loop.getCond(),
                                                       loop.getInc(), loop.getBody()};
        for (const Stmt* part : parts)
            adopt(node,
                  part != nullptr ? convert(*part) : add(Kind::Empty, node.begin, node.begin));
        return node;
    }

    Node& convertAttributed(const clang::AttributedStmt& statement)
    {
        Node& node = add(Kind::Attributed, *statement.getSubStmt());
        // Clang places an attribute at its name, after the `#pragma` or `__attribute__`.
        for (const clang::Attr* attribute : statement.getAttrs()) {
            const Offset at = beginOf(attribute->getLocation());
            const std::size_t start = isa<clang::LoopHintAttr>(attribute)
                                          ? program_.text.rfind("\n#", at)
                                          : program_.text.rfind("__attribute__", at);
            node.begin = static_cast<Offset>(std::min<std::size_t>(node.begin, start));
        }
        return withChildren(node, {statement.getSubStmt()});
    }

    Node& convertStatement(const Stmt& statement)
    {
        if (const auto* declaration = dyn_cast<clang::DeclStmt>(&statement))
            return convertDeclaration(*declaration);
        if (const auto* loop = dyn_cast<clang::ForStmt>(&statement))
            return convertFor(*loop);
        if (const auto* attributed = dyn_cast<clang::AttributedStmt>(&statement))
            return convertAttributed(*attributed);
        if (const auto* label = dyn_cast<clang::SwitchCase>(&statement))
            return withChildren(add(Kind::Case, statement), {label->getSubStmt()});

        static const std::map<Stmt::StmtClass, Kind> kinds{
            {Stmt::CompoundStmtClass, Kind::Block},    {Stmt::IfStmtClass, Kind::If},
            {Stmt::WhileStmtClass, Kind::While},       {Stmt::DoStmtClass, Kind::Do},
            {Stmt::SwitchStmtClass, Kind::Switch},     {Stmt::LabelStmtClass, Kind::Label},
            {Stmt::GotoStmtClass, Kind::Goto},         {Stmt::BreakStmtClass, Kind::Break},
            {Stmt::ContinueStmtClass, Kind::Continue}, {Stmt::ReturnStmtClass, Kind::Return},
            {Stmt::NullStmtClass, Kind::Empty}};
        const auto found = kinds.find(statement.getStmtClass());
        Node& node = add(found != kinds.end() ? found->second : Kind::Unfollowed, statement);
        if (node.kind == Kind::Unfollowed)
            node.name = isa<clang::AsmStmt>(statement) ? "inline assembly" : "an unknown statement";
        if (const auto* label = dyn_cast<clang::LabelStmt>(&statement))
            node.name = label->getName();
        if (const auto* jump = dyn_cast<clang::GotoStmt>(&statement))
            node.name = jump->getLabel()->getName();
        for (const Stmt* child : statement.children())
            withChildren(node, {child});
        return node;
    }

    clang::ASTContext& context_;
    const clang::SourceManager& sources_;
    Program& program_;
    TypeTable types_;
    std::map<const clang::FunctionDecl*, Function*> functions_;
    std::map<const clang::VarDecl*, Variable*> variables_;
    std::map<const clang::Decl*, Function*> blocks_;
    std::map<std::pair<const Function*, const clang::VarDecl*>, Variable*> captured_;
    std::set<const Stmt*> adopted_;
    Function* function_ = nullptr;
};

} // namespace

void buildTree(clang::ASTContext& context, Program& program)
{
    program.hasGenericPointers = context.getLangOpts().OpenCLGenericAddressSpace != 0;
    TreeBuilder(context, program).build();
}

} // namespace clyde::frontend

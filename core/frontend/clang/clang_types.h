#pragma once

#include "frontend/syntax/syntax.h"

#include <map>

namespace clang {
class ASTContext;
class ParmVarDecl;
class QualType;
class RecordDecl;
} // namespace clang

namespace clyde::frontend {

/// Turns Clang's types into the program's own.
class TypeTable {
public:
    TypeTable(const clang::ASTContext& context, Program& program)
        : context_(context), program_(program)
    {
    }

    const ExpressionType* of(clang::QualType type);
    /// The same array type, with no length to check.
    const ExpressionType* asFlexible(const ExpressionType& array);
    Parameter parameterFor(const clang::ParmVarDecl& declaration);

private:
    /// Never looks into a struct, which may point to itself; `of` fills that in afterwards.
    const ExpressionType* outlineOf(clang::QualType type);
    bool hasPadding(clang::QualType type);
    void classify(clang::QualType type, ExpressionType& result);
    void spell(clang::QualType type, ExpressionType& result);
    std::string tagOf(const clang::RecordDecl& record);
    Type layoutOf(clang::QualType type);

    const clang::ASTContext& context_;
    Program& program_;
    std::map<const void*, const ExpressionType*> known_;
    std::vector<std::pair<const void*, ExpressionType*>> unfilled_;
    std::map<const clang::RecordDecl*, std::string> tags_;
};

} // namespace clyde::frontend

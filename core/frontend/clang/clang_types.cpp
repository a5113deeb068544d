#include "frontend/clang/clang_types.h"

#include "model/text.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using TypeKind = ExpressionType::Kind;

Space spaceOf(clang::QualType type)
{
    switch (type.getAddressSpace()) {
    case clang::LangAS::opencl_global:
        return Space::Global;
    case clang::LangAS::opencl_local:
        return Space::Local;
    case clang::LangAS::opencl_constant:
        return Space::Constant;
    case clang::LangAS::opencl_generic:
        return Space::Generic;
    default:
        return Space::Private;
    }
}

std::string qualifiersOf(clang::QualType type)
{
    return fmt::format("{}{}{}", qualifierOf(spaceOf(type)),
                       type.isConstQualified() ? "const " : "",
                       type.isVolatileQualified() ? "volatile " : "");
}

std::optional<Scalar> scalarOf(const clang::ASTContext& context, clang::QualType type)
{
    if (!type->isRealFloatingType() && !type->isIntegerType())
        return std::nullopt;
    const char kind = type->isRealFloatingType() ? 'f' : (type->isSignedIntegerType() ? 'i' : 'u');
    for (const ScalarInfo& info : allScalars())
        if (info.kind == kind && std::uint64_t{info.size} * 8 == context.getTypeSize(type))
            return info.scalar;
    return std::nullopt;
}

std::string plainName(clang::QualType type)
{
    return replaceAll(type.getUnqualifiedType().getAsString(), "__private", "");
}

} // namespace

const ExpressionType* TypeTable::of(clang::QualType type)
{
    const ExpressionType* result = outlineOf(type);
    while (!unfilled_.empty()) {
        const auto [opaque, outline] = unfilled_.back();
        unfilled_.pop_back();
        outline->hasPadding = hasPadding(clang::QualType::getFromOpaquePtr(opaque));
        outline->layout = layoutOf(clang::QualType::getFromOpaquePtr(opaque));
    }
    return result;
}

const ExpressionType* TypeTable::outlineOf(clang::QualType type)
{
    const ExpressionType*& known = known_[type.getAsOpaquePtr()];
    if (known == nullptr) {
        ExpressionType& result = program_.types.emplace_back();
        known = &result;
        classify(type, result);
        spell(type, result);
        if (result.kind == TypeKind::Struct || result.kind == TypeKind::Array)
            unfilled_.emplace_back(type.getAsOpaquePtr(), &result);
    }
    return known;
}

bool TypeTable::hasPadding(clang::QualType type)
{
    const ExpressionType& known = *outlineOf(type);
    if (known.kind == TypeKind::Array)
        return hasPadding(context_.getAsArrayType(type)->getElementType());
    if (known.kind != TypeKind::Struct || known.size == 0)
        return known.hasPadding;
    std::uint64_t filled = 0;
    for (const clang::FieldDecl* field : type->getAsRecordDecl()->fields())
        filled += hasPadding(field->getType()) ? 0 : outlineOf(field->getType())->size;
    return filled != known.size;
}

const ExpressionType* TypeTable::asFlexible(const ExpressionType& array)
{
    ExpressionType& flexible = program_.types.emplace_back(array);
    flexible.length = 0;
    return &flexible;
}

void TypeTable::classify(clang::QualType type, ExpressionType& result)
{
    const clang::QualType innermost = context_.getBaseElementType(type);
    result.space = spaceOf(innermost);
    result.isVolatile = innermost.isVolatileQualified();
    if (type->isVoidType()) {
        result.kind = TypeKind::Void;
        result.size = 1;
        return;
    }
    const auto* record = innermost->getAsRecordDecl();
    if (type->isObjectType() && !type->isIncompleteType() && !type->isDependentType() &&
        !type->isPlaceholderType() && type->isConstantSizeType() &&
        (record == nullptr || !record->isInvalidDecl())) {
        result.size = context_.getTypeSize(type) / 8;
        result.alignment = context_.getTypeAlign(type) / 8;
    }

    const auto* vector = type->getAs<clang::VectorType>();
    if (const auto scalar =
            scalarOf(context_, vector != nullptr ? vector->getElementType() : type)) {
        result.kind = TypeKind::Number;
        result.scalar = *scalar;
        result.lanes = vector != nullptr ? vector->getNumElements() : 1;
        result.isBool = type->isBooleanType();
        result.hasPadding = result.lanes == 3;
    } else if (type->isPointerType()) {
        result.kind = TypeKind::Pointer;
        result.element = outlineOf(type->getPointeeType());
    } else if (const auto* array = context_.getAsArrayType(type)) {
        result.kind = TypeKind::Array;
        result.element = outlineOf(array->getElementType());
        result.length = result.element->size == 0 ? 0 : result.size / result.element->size;
    } else if (type->isRecordType()) {
        result.kind = TypeKind::Struct;
        result.isAssignable =
            result.size > 0 && !type->getAs<clang::RecordType>()->hasConstFields();
    } else if (type->isImageType()) {
        const std::string name = type.getCanonicalType().getAsString();
        result.kind = TypeKind::Image;
        result.imageDimensions = static_cast<unsigned>(name.at(name.find("image") + 5) - '0');
        result.isImageArray = contains(name, "array");
        result.isImageBuffer = contains(name, "buffer");
    } else if (type->isSamplerT()) {
        result.kind = TypeKind::Sampler;
    }
    result.isEvent = type->isEventT();
}

std::string TypeTable::tagOf(const clang::RecordDecl& record)
{
    const clang::SourceManager& sources = context_.getSourceManager();
    const clang::SourceLocation brace = record.getBraceRange().getBegin();
    if (!record.getName().empty())
        return fmt::format("{} {}", record.getKindName().str(), record.getName().str());
    if (record.isAnonymousStructOrUnion() || !sources.isInMainFile(brace))
        return plainName(context_.getRecordType(&record));

    std::string& tag = tags_[&record];
    if (tag.empty()) {
        tag = fmt::format(" __clyde_tag{} ", tags_.size());
        program_.addedTags.emplace_back(sources.getFileOffset(brace), tag);
    }
    return record.getKindName().str() + tag;
}

/// Types are spelt out from their parts: a typedef may be hidden, or carry an address space.
void TypeTable::spell(clang::QualType type, ExpressionType& result)
{
    const auto* alias = type->getAs<clang::TypedefType>();
    // Not every driver takes an integer for a `memory_order`.
    const bool isVendorsEnum =
        alias != nullptr && type->isEnumeralType() &&
        !context_.getSourceManager().isInMainFile(alias->getDecl()->getLocation());
    const bool needsAlias =
        alias != nullptr && result.size != 0 && !result.isPointer() &&
        (result.kind == TypeKind::Other || isVendorsEnum ||
         result.alignment * 8 != context_.getTypeAlign(type.getCanonicalType()));
    if (needsAlias) {
        result.prefix = alias->getDecl()->getName().str() + " ";
    } else if (result.kind == TypeKind::Number) {
        result.prefix = (result.isBool ? "bool" : Type::of(result.scalar, result.lanes).name) + " ";
    } else if (result.kind == TypeKind::Struct) {
        result.prefix = tagOf(*type->getAsRecordDecl()) + " ";
    } else if (result.kind == TypeKind::Array) {
        result.prefix = result.element->prefix;
        result.suffix =
            fmt::format("[{}]{}", result.length == 0 ? "" : std::to_string(result.length),
                        result.element->suffix);
    } else if (result.isPointer()) {
        // Qualifiers after what they qualify are right for a pointer to a pointer too.
        const bool toArray = result.element->kind == TypeKind::Array;
        // Inner levels stay as users write them, since no cast mends a mismatch there.
        const bool hasGeneric = context_.getLangOpts().OpenCLGenericAddressSpace;
        result.prefix = (hasGeneric ? result.element->prefix
                                    : replaceAll(result.element->prefix, "__private ", "")) +
                        qualifiersOf(context_.getBaseElementType(type->getPointeeType())) +
                        (toArray ? "(*" : "*");
        result.suffix = (toArray ? ")" : "") + result.element->suffix;
    } else if (const auto* atomic = type->getAs<clang::AtomicType>()) {
        // OpenCL C has no `_Atomic`.
        result.prefix = "atomic_" + outlineOf(atomic->getValueType())->prefix;
    } else {
        result.prefix = plainName(type.getCanonicalType()) + " ";
    }
}

Type TypeTable::layoutOf(clang::QualType type)
{
    if (const auto* atomic = type->getAs<clang::AtomicType>())
        return layoutOf(atomic->getValueType());
    const ExpressionType& known = *outlineOf(type);
    if (known.kind == TypeKind::Number)
        return Type::of(known.scalar, known.lanes);
    if (known.kind == TypeKind::Void)
        return Type::of(Scalar::UChar);

    Type layout{.kind = Type::Kind::Opaque, .size = known.size, .name = plainName(type)};
    if (known.isPointer()) {
        layout.pointee = {known.element->size, codeOf(known.element->space)};
    } else if (known.kind == TypeKind::Array && known.length > 0) {
        layout.kind = Type::Kind::Array;
        layout.count = known.length;
        layout.fields = {{"", 0, layoutOf(context_.getAsArrayType(type)->getElementType())}};
    } else if (known.kind == TypeKind::Struct && known.size > 0) {
        layout.kind = Type::Kind::Struct;
        const clang::RecordDecl& record = *type->getAsRecordDecl();
        for (const clang::FieldDecl* member : record.fields()) {
            Field field{member->getName().str(), context_.getFieldOffset(member) / 8,
                        layoutOf(member->getType())};
            // A union is filled and shown through its largest member.
            if (record.isUnion() && !layout.fields.empty()) {
                if (field.type.size <= layout.fields[0].type.size)
                    continue;
                layout.fields.clear();
            }
            if (field.name.empty())
                field.name = fmt::format("_{}", member->getFieldIndex());
            if (field.type.size > 0)
                layout.fields.push_back(std::move(field));
        }
    }
    return layout;
}

Parameter TypeTable::parameterFor(const clang::ParmVarDecl& declaration)
{
    const clang::QualType type = declaration.getType();
    const ExpressionType& known = *of(type);
    Parameter parameter{.name = declaration.getName().str(),
                        .typeName = std::string(trim(plainName(type)))};
    if (known.isPointer()) {
        const clang::QualType pointee = type->getPointeeType();
        const Space space = known.element->space;
        parameter.kind =
            space == Space::Local
                ? Parameter::Kind::Local
                : (space == Space::Constant ? Parameter::Kind::Constant : Parameter::Kind::Global);
        parameter.type = layoutOf(pointee);
        parameter.mayBeWritten = space == Space::Global && !pointee.isConstant(context_);
        if (leafCount(parameter.type) == 0)
            parameter.type = Type::of(Scalar::UChar);
    } else if (known.kind == TypeKind::Image) {
        const std::string name = type.getCanonicalType().getAsString();
        parameter.imageDimensions = known.imageDimensions + (known.isImageArray ? 1 : 0);
        parameter.imageKind = known.isImageArray
                                  ? ImageKind::Array
                                  : (known.isImageBuffer ? ImageKind::Buffer : ImageKind::Plain);
        parameter.kind =
            contains(name, imageTypeName(parameter.imageKind, parameter.imageDimensions) + "_t")
                ? Parameter::Kind::Image
                : Parameter::Kind::Unsupported;
        parameter.type = Type::of(Scalar::Float);
        parameter.mayBeWritten = contains(name, "write");
        parameter.mayBeRead = contains(name, "read");
    } else if (known.kind == TypeKind::Sampler) {
        parameter.kind = Parameter::Kind::Sampler;
    } else {
        parameter.type = layoutOf(type);
        if (parameter.type.kind == Type::Kind::Opaque)
            parameter.kind = Parameter::Kind::Unsupported;
    }
    return parameter;
}

} // namespace clyde::frontend

#include "runtime/bytecode/null_message.h"

#include <fmt/core.h>

#include "runtime/bytecode/value_origins.h"
#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

// The most steps of an expression such as a.b.c that a message shows.
constexpr int32_t kMostSteps = 5;
// Indices may nest without taking steps, so the whole expression has a bound as well.
constexpr int32_t kMostParts = 100;

std::string elementName(BasicType type) {
  if (type == BasicType::Reference) {
    return "object";
  }
  return type == BasicType::Byte ? "byte/boolean" : std::string(primitiveName(type));
}

std::string withoutJavaLang(const std::string& name) {
  return name.substr(std::string_view("java.lang.").size());
}

std::string holderName(const Symbol* name) {
  const std::string dotted = dottedName(name->view());
  return dotted == "java.lang.Object" || dotted == "java.lang.String" ? withoutJavaLang(dotted) : dotted;
}

// HotSpot shortens a parameter by its beginning, so StringBuilder loses its package here too.
std::string parameterName(std::string_view descriptor) {
  const std::string name = sourceTypeName(descriptor);
  return name.starts_with("java.lang.Object") || name.starts_with("java.lang.String") ? withoutJavaLang(name) : name;
}

class NullDescriber {
 public:
  NullDescriber(const Method& method, uint32_t bci)
      : method_(method),
        constants_(method.holder->constants),
        failed_(decodeBytecode(method.bytecode, bci)),
        origins_(method, bci) {}

  std::optional<std::string> describe() const {
    std::optional<std::string> action = failedAction();
    if (!action) {
      return std::nullopt;
    }
    // What was null is always the deepest of the operands.
    const std::optional<uint32_t> origin = origins_.originOf(failed_.bci, origins_.wordsPopped(failed_) - 1);
    if (!origin) {
      return action;
    }
    const Bytecode source = decodeBytecode(method_.bytecode, *origin);
    const std::optional<std::string> culprit = expressionOf(source, failed_.bci, kMostSteps);
    if (!culprit) {
      return action;
    }
    return fmt::format("{} because {}\"{}\" is null", *action,
                       source.form == Form::Invoke ? "the return value of " : "", *culprit);
  }

 private:
  std::string_view memberName(const Bytecode& bytecode) const {
    return constants_.memberNameAt(bytecode.operand)->view();
  }

  std::string qualifiedName(const Bytecode& bytecode) const {
    return fmt::format("{}.{}", holderName(constants_.memberClassNameAt(bytecode.operand)), memberName(bytecode));
  }

  std::string methodName(const Bytecode& call) const {
    std::string parameters;
    for (const std::string_view parameter :
         splitMethodDescriptor(constants_.memberDescriptorAt(call.operand)->view()).parameters) {
      parameters += (parameters.empty() ? "" : ", ") + parameterName(parameter);
    }
    return fmt::format("{}({})", qualifiedName(call), parameters);
  }

  std::optional<std::string> failedAction() const {
    switch (failed_.form) {
      case Form::ArrayLoad:
        return fmt::format("Cannot load from {} array", elementName(failed_.type));
      case Form::ArrayStore:
        return fmt::format("Cannot store to {} array", elementName(failed_.type));
      case Form::ArrayLength:
        return "Cannot read the array length";
      case Form::Throw:
        return "Cannot throw exception";
      case Form::MonitorEnter:
        return "Cannot enter synchronized block";
      case Form::MonitorExit:
        return "Cannot exit synchronized block";
      case Form::GetField:
        return fmt::format("Cannot read field \"{}\"", memberName(failed_));
      case Form::PutField:
        return fmt::format("Cannot assign field \"{}\"", memberName(failed_));
      case Form::Invoke: {
        const auto kind = failed_.variantAs<InvokeKind>();
        // A constructor's receiver is never null: this is the exception's own constructor.
        if (kind == InvokeKind::Static || kind == InvokeKind::Dynamic || memberName(failed_) == "<init>") {
          return std::nullopt;
        }
        return fmt::format("Cannot invoke \"{}\"", methodName(failed_));
      }
      default:
        return std::nullopt;
    }
  }

  std::string localName(const Bytecode& load, uint32_t userBci) const {
    const uint32_t local = load.operand;
    for (const LocalVariable& variable : method_.localVariables) {
      if (variable.local == local && load.bci >= variable.startBci && load.bci <= variable.startBci + variable.length) {
        return std::string(constants_.utf8At(variable.nameIndex)->view());
      }
    }
    if (!origins_.isWritten(userBci, local)) {
      size_t number = method_.access.isStatic() ? 1 : 0;
      uint32_t end = 0;
      for (const BasicType type : method_.argumentTypes) {
        end += wordsOf(kindOf(type));
        if (local < end) {
          return number == 0 ? "this" : fmt::format("<parameter{}>", number);
        }
        number++;
      }
    }
    return fmt::format("<local{}>", local);
  }

  std::optional<std::string> operandOf(const Bytecode& user, uint32_t depth, int32_t steps) const {
    const std::optional<uint32_t> origin = origins_.originOf(user.bci, depth);
    if (!origin || steps <= 0 || ++parts_ > kMostParts) {
      return std::nullopt;
    }
    return expressionOf(decodeBytecode(method_.bytecode, *origin), user.bci, steps);
  }

  // The source text of what this bytecode pushes, if it is simple.
  std::optional<std::string> expressionOf(const Bytecode& source, uint32_t userBci, int32_t steps) const {
    const bool isIntOrReference = source.type == BasicType::Int || source.type == BasicType::Reference;
    if (source.form == Form::Load && isIntOrReference) {
      return localName(source, userBci);
    }
    if (source.form == Form::Constant && isIntOrReference) {
      return source.type == BasicType::Int ? std::to_string(static_cast<int32_t>(source.operand)) : "null";
    }
    if (source.form == Form::ArrayLoad && isIntOrReference) {
      return fmt::format("{}[{}]", operandOf(source, 1, steps - 1).value_or("<array>"),
                         operandOf(source, 0, steps).value_or("..."));
    }
    if (source.form == Form::GetStatic) {
      return qualifiedName(source);
    }
    if (source.form == Form::GetField) {
      const std::optional<std::string> object = operandOf(source, 0, steps - 1);
      return fmt::format("{}{}", object ? *object + "." : "", memberName(source));
    }
    if (source.form == Form::Invoke && source.variantAs<InvokeKind>() != InvokeKind::Dynamic) {
      return methodName(source);
    }
    return std::nullopt;
  }

  const Method& method_;
  const ConstantPool& constants_;
  Bytecode failed_;
  ValueOrigins origins_;
  mutable int32_t parts_ = 0;
};

}  // namespace

std::optional<std::string> describeNullPointer(const Method& method, uint32_t bci) {
  if (method.isHidden || bci >= method.bytecode.size()) {
    return std::nullopt;
  }
  return NullDescriber(method, bci).describe();
}

}  // namespace shunt

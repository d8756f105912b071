#include <algorithm>

#include "runtime/bytecode/verifier/method_code.h"
#include "runtime/classfile/names.h"
#include "runtime/model/descriptor.h"

namespace shunt::verifier {
namespace {

// The first class file versions that allow these.
constexpr uint16_t kClassLiteralVersion = 49;
constexpr uint16_t kAnyPaddingVersion = 51;
constexpr uint16_t kInterfaceCodeVersion = 52;

class OperandChecker {
 public:
  OperandChecker(TypeSystem& types, const MethodCode& code)
      : types_(types), code_(code), method_(code.method()), constants_(method_.holder->constants) {}

  void check(const Bytecode& bytecode) {
    switch (bytecode.form) {
      case Form::Load:
      case Form::Store:
      case Form::Increment:
      case Form::Ret:
        return checkLocal(bytecode);
      case Form::Switch:
        checkPadding(bytecode);
        [[fallthrough]];
      case Form::IfZero:
      case Form::If:
      case Form::Goto:
      case Form::Jsr:
        return forEachTarget(method_.bytecode, bytecode, [this](uint32_t target) { checkTarget(target); });
      case Form::LoadConstant:
        return checkLoadable(bytecode);
      case Form::GetStatic:
      case Form::PutStatic:
      case Form::GetField:
      case Form::PutField:
        return require(constants_.has(bytecode.operand, ConstantTag::Field), bytecode, "a field");
      case Form::Invoke:
        return checkInvoke(bytecode);
      case Form::NewPrimitiveArray:
        return checkArrayCode(bytecode);
      case Form::New:
      case Form::NewReferenceArray:
      case Form::NewMultiArray:
      case Form::CheckCast:
      case Form::InstanceOf:
        return checkClass(bytecode);
      default:
        return;
    }
  }

 private:
  bool since(uint16_t version) const { return method_.holder->declaration.majorVersion >= version; }

  static void require(bool isSuitable, const Bytecode& bytecode, std::string_view wanted) {
    if (!isSuitable) {
      refuse("Illegal type at constant pool entry {}: expected {}", bytecode.operand, wanted);
    }
  }

  void checkLocal(const Bytecode& bytecode) const {
    const uint32_t last = bytecode.operand + (wordsOf(kindOf(bytecode.type)) == 2 ? 1 : 0);
    if (last >= method_.maxLocals) {
      refuse("Illegal local variable number {}: max_locals is {}", last, method_.maxLocals);
    }
  }

  void checkTarget(uint32_t target) const {
    if (code_.at(target) == nullptr) {
      refuse("Illegal target of jump or branch: no instruction starts at {}", static_cast<int32_t>(target));
    }
  }

  void checkPadding(const Bytecode& bytecode) const {
    const uint32_t start = bytecode.bci + 1;
    const std::span padding = method_.bytecode.subspan(start, alignUp(start, sizeof(int32_t)) - start);
    if (!since(kAnyPaddingVersion) && std::ranges::any_of(padding, std::identity())) {
      refuse("Nonzero padding byte in a switch");
    }
  }

  // 0 unless ldc can load the constant.
  int wordsOfConstant(uint16_t index) {
    switch (index < constants_.entries.size() ? constants_[index].tag : ConstantTag::Unused) {
      case ConstantTag::Integer:
      case ConstantTag::Float:
      case ConstantTag::String:
      case ConstantTag::MethodHandle:
      case ConstantTag::MethodType:
        return 1;
      case ConstantTag::Class:
        return since(kClassLiteralVersion) ? 1 : 0;
      case ConstantTag::Long:
      case ConstantTag::Double:
        return 2;
      case ConstantTag::Dynamic:
        return types_.signatureAt(index).result.isTwoWords() ? 2 : 1;
      default:
        return 0;
    }
  }

  void checkLoadable(const Bytecode& bytecode) {
    require(wordsOfConstant(bytecode.operand) == bytecode.variant, bytecode,
            bytecode.variant == 2 ? "a long or double" : "a loadable constant of one word");
  }

  void checkMethodConstant(const Bytecode& bytecode) const {
    const auto is = [&](ConstantTag tag) { return constants_.has(bytecode.operand, tag); };
    switch (bytecode.variantAs<InvokeKind>()) {
      case InvokeKind::Dynamic:
        return require(is(ConstantTag::InvokeDynamic), bytecode, "a dynamic call site");
      case InvokeKind::Interface:
        return require(is(ConstantTag::InterfaceMethod), bytecode, "a method of an interface");
      case InvokeKind::Virtual:
        return require(is(ConstantTag::Method), bytecode, "a method of a class");
      default:
        return require(is(ConstantTag::Method) || (is(ConstantTag::InterfaceMethod) && since(kInterfaceCodeVersion)),
                       bytecode, since(kInterfaceCodeVersion) ? "a method" : "a method of a class");
    }
  }

  void checkInvoke(const Bytecode& bytecode) {
    checkMethodConstant(bytecode);
    const auto kind = bytecode.variantAs<InvokeKind>();
    const std::string_view name = constants_.memberNameAt(bytecode.operand)->view();
    if (name.starts_with('<') && (kind != InvokeKind::Special || name != "<init>")) {
      refuse("Illegal call to internal method {}", name);
    }
    if (kind != InvokeKind::Interface && kind != InvokeKind::Dynamic) {
      return;
    }
    const uint32_t count = kind == InvokeKind::Dynamic ? 0 : types_.signatureAt(bytecode.operand).parameterWords + 1;
    const std::span trailer = method_.bytecode.first(bytecode.next).last<2>();
    if (trailer[0] != count || trailer[1] != 0) {
      refuse("The last two operand bytes must be {} and 0, not {} and {}", count, trailer[0], trailer[1]);
    }
  }

  static void checkArrayCode(const Bytecode& bytecode) {
    if (primitiveOfArrayCode(bytecode.operand) == BasicType::Void) {
      refuse("Illegal primitive array type {}", bytecode.operand);
    }
  }

  void checkClass(const Bytecode& bytecode) {
    require(constants_.has(bytecode.operand, ConstantTag::Class), bytecode, "a class");
    const Type type = types_.classAt(bytecode.operand);
    if (bytecode.form == Form::New && type.isArray()) {
      refuse("Illegal new instruction: {} is an array type", types_.describe(type));
    }
    if (bytecode.form == Form::NewReferenceArray && type.dimensions == kMostDimensions) {
      refuse("An array may have at most {} dimensions", kMostDimensions);
    }
    if (bytecode.form == Form::NewMultiArray && (bytecode.extra == 0 || bytecode.extra > type.dimensions)) {
      refuse("Illegal dimension count {} for {}", bytecode.extra, types_.describe(type));
    }
  }

  TypeSystem& types_;
  const MethodCode& code_;
  const Method& method_;
  const ConstantPool& constants_;
};

}  // namespace

void checkOperands(TypeSystem& types, const MethodCode& code, Workspace& workspace) {
  OperandChecker checker(types, code);
  for (const Bytecode& bytecode : code.instructions()) {
    workspace.bci = bytecode.bci;
    checker.check(bytecode);
  }
  workspace.bci.reset();
}

}  // namespace shunt::verifier

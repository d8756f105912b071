#pragma once

#include "runtime/model/known.h"

// The fields that the VM adds to classes of the library. An int among them is the address of metadata, or 0.
namespace shunt::injected {

inline constinit KnownField vmClass{"java/lang/Class", "vmClass", "I"};  // at kMirrorClassOffset
inline constinit KnownField protectionDomain{"java/lang/Class", "protectionDomain", "Ljava/lang/Object;"};
inline constinit KnownField signers{"java/lang/Class", "signers", "Ljava/lang/Object;"};
inline constinit KnownField vmLoader{"java/lang/ClassLoader", "vmLoader", "I"};
inline constinit KnownField vmModule{"java/lang/Module", "vmModule", "I"};
inline constinit KnownField vmIndex{"java/lang/invoke/MemberName", "vmIndex", "I"};
inline constinit KnownField vmTarget{"java/lang/invoke/ResolvedMethodName", "vmTarget", "I"};
inline constinit KnownField vmHolder{"java/lang/invoke/ResolvedMethodName", "vmHolder", "Ljava/lang/Object;"};

}  // namespace shunt::injected

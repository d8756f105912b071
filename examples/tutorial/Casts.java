/** A downcast tests an object and leaves it as it is. */
public class Casts {
    public static void main(String[] args) {
        Animal[] animals = {new Puppy(), new Cat()};
        for (Animal animal : animals) {
            try {
                Dog dog = (Dog) animal;
                System.out.println("the same object: " + (dog == animal));
            } catch (ClassCastException e) {
                System.out.println("not a dog");
            }
        }
    }
}

class Animal {}

class Dog extends Animal {}

class Puppy extends Dog {}

class Cat extends Animal {}

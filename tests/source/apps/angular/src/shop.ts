import { Component } from "@angular/core";
import { Badge, Field } from "ui-kit";
import { Card } from "./card";
import { Counter } from "./counter";

@Component({
  selector: "app-shop",
  imports: [Badge, Card, Counter, Field],
  templateUrl: "./shop.html",
})
export class Shop {
  title = "Kitchen";
  products = [
    { name: "Kettle", price: 30, stock: 4 },
    { name: "Teapot", price: 18, stock: 0 },
  ];
}
